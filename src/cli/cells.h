/* A row's columns and values, and those as JSON or CSV. */
#ifndef GFXD_CLI_CELLS_H
#define GFXD_CLI_CELLS_H

#include "base/out.h"
#include "base/text.h"

#include <gfxdump/gfxdump.h>

/* How a column looks as text. */
typedef enum {
    CLI_WORD,
    CLI_COUNT,
    CLI_COST,    /* a count that is marked unless it is 0 */
    CLI_BYTES,   /* rounded, with a unit */
    CLI_ADDRESS, /* in hex */
    CLI_TARGET,
    CLI_FILE,  /* comes first, and is left out if there is only one */
    CLI_NAME,  /* comes last, and is shortened to fit a terminal */
    CLI_ASIDE, /* comes last, and is left out where a terminal has no room */
} cli_style;

typedef struct {
    const char *key;
    const char *heading;
    cli_style style;
    uint8_t width;     /* a guess; a wider cell takes room from the padding after it */
    const char *group; /* the JSON object that it and its neighbours are in, which is null if they all are */
    bool is_minor;     /* it is left out where the others would not fit a terminal */
} cli_column;

typedef struct cli_cell {
    enum {
        CLI_CELL_NULL,
        CLI_CELL_NUMBER,
        CLI_CELL_SIGNED,
        CLI_CELL_QUARTERS, /* the number divided by four */
        CLI_CELL_BOOL,
        CLI_CELL_TEXT,
        CLI_CELL_HEX, /* bytes, for JSON and CSV only */
        CLI_CELL_TREE
    } kind;
    char mark; /* follows a number in text */
    union {
        gfxd_text text;
        uint64_t number;
        struct { /* a tree is written as JSON on one line, in CSV too */
            void (*write_tree)(gfxd_out *out, const void *tree);
            const void *tree;
        };
    };
} cli_cell;

/* In place: copying a cell that has just been built stalls the processor, which shows in long tables. */
static inline void cli_set_number(cli_cell *cell, uint64_t number) {
    cell->kind = number == GFXD_UNKNOWN ? CLI_CELL_NULL : CLI_CELL_NUMBER;
    cell->mark = '\0';
    cell->number = number;
}

static inline cli_cell cli_number(uint64_t number) {
    cli_cell cell = {0};
    cli_set_number(&cell, number);
    return cell;
}

static inline cli_cell cli_bool(bool value) {
    return (cli_cell){.kind = CLI_CELL_BOOL, .number = value};
}

static inline cli_cell cli_text(gfxd_text text) {
    return (cli_cell){.kind = CLI_CELL_TEXT, .text = text};
}

static inline cli_cell cli_hex(gfxd_text bytes) {
    return (cli_cell){.kind = CLI_CELL_HEX, .text = bytes};
}

static inline cli_cell cli_string(const char *string) {
    return string ? cli_text(gfxd_text_of(string)) : (cli_cell){.kind = CLI_CELL_NULL};
}

static inline cli_cell cli_tree(void (*write_tree)(gfxd_out *out, const void *tree), const void *tree) {
    return (cli_cell){.kind = CLI_CELL_TREE, .write_tree = write_tree, .tree = tree};
}

/* One JSON object, for a tree to use. */
void cli_write_object(gfxd_out *out, const cli_column *columns, size_t count, const cli_cell *cells);
/* One line of CSV. */
void cli_write_csv_row(gfxd_out *out, size_t count, const cli_cell *cells);

/* As in "2.75", in the room of CLI_QUARTERS_MAX. Returns its end. */
enum { CLI_QUARTERS_MAX = 32 };
char *cli_put_quarters(char *at, uint64_t quarters);

#endif
