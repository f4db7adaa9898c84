/* Rows as aligned text. A row needs nothing from the others, so any thread may write one. */
#ifndef GFXD_RENDER_GRID_H
#define GFXD_RENDER_GRID_H

#include "base/text.h"
#include "render/words.h"

typedef enum {
    GFXD_COLUMN_WORD,
    GFXD_COLUMN_COUNT,
    GFXD_COLUMN_COST,    /* a count that is marked unless it is 0 */
    GFXD_COLUMN_BYTES,   /* rounded, with a unit */
    GFXD_COLUMN_ADDRESS, /* in hex */
    GFXD_COLUMN_TARGET,
    GFXD_COLUMN_FILE,  /* comes first, and is left out if there is only one */
    GFXD_COLUMN_NAME,  /* comes last, and is shortened to fit a terminal */
    GFXD_COLUMN_ASIDE, /* comes last, and is left out where a terminal has no room */
} gfxd_column_style;

typedef struct {
    const char *heading;
    gfxd_column_style style;
    uint8_t width; /* a guess; a wider cell takes room from the padding after it */
    bool is_minor; /* it is left out where the others would not fit a terminal */
} gfxd_column;

/* Text if it has any data, and otherwise a number, which may be GFXD_UNKNOWN. */
typedef struct {
    gfxd_text text;
    uint64_t number;
    char mark; /* follows a number */
} gfxd_cell;

static inline gfxd_cell gfxd_number_cell(uint64_t number) {
    return (gfxd_cell){.number = number};
}

static inline gfxd_cell gfxd_string_cell(const char *string) {
    return string ? (gfxd_cell){gfxd_text_of(string)} : gfxd_number_cell(GFXD_UNKNOWN);
}

enum { GFXD_MOST_COLUMNS = 32 };

typedef struct {
    gfxd_run *run;
    const gfxd_column *columns;
    size_t shown[GFXD_MOST_COLUMNS], widths[GFXD_MOST_COLUMNS], shown_count;
    size_t gap; /* between columns */
    bool measured;
    bool file_above; /* a terminal has no room for the file beside the other columns */
    char heading[2 * GFXD_OUT_RESERVE_MAX];
} gfxd_grid;

void gfxd_grid_init(gfxd_grid *grid, gfxd_run *run, const gfxd_column *columns, size_t count);
/* Widens the columns for a row that is known before the grid begins. With no such row, they are guessed. */
void gfxd_grid_measure(gfxd_grid *grid, const gfxd_cell *cells);
/* The headings appear only if something follows them. */
void gfxd_grid_begin(gfxd_grid *grid);
void gfxd_grid_row(const gfxd_grid *grid, gfxd_out *out, const gfxd_cell *cells);
/* It fits a view's `end`. */
void gfxd_grid_end(gfxd_run *run);

#endif
