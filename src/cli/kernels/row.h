/* The row that describes a kernel, and the orders that such rows can be put in. */
#ifndef GFXD_CLI_KERNELS_ROW_H
#define GFXD_CLI_KERNELS_ROW_H

#include "analysis/inventory.h"
#include "analysis/mix.h"
#include "cli/origin.h"

#define CLI_KERNELS_ARRAY "kernels"

/* Of its kernel, only the name, the values, the footprint and the arguments are used, so it can outlive its
 * ELF file. */
typedef struct {
    const cli_cell *origin; /* its first cells */
    gfxd_kernel kernel;
    bool shows_next_step; /* in text */
    const gfxd_mix *mix;  /* NULL without --mix, or if its code was not found */
} cli_kernel_row;

enum { CLI_KERNEL_COLUMNS = 35 };

typedef struct {
    cli_table rows;
    cli_column columns[CLI_KERNEL_COLUMNS]; /* in the order of the format */
} cli_kernel_table;

void cli_kernel_table_init(cli_kernel_table *table, cli_run *run);
void cli_kernel_row_measure(cli_kernel_table *table, const cli_kernel_row *row);
void cli_kernel_row_write(const cli_kernel_table *table, gfxd_out *out, const cli_kernel_row *row);

const char *cli_kernel_property_key(gfxd_kernel_property property);

/* Without the next step. `as_text` chooses the words for people. */
gfxd_stated_occupancy cli_kernel_occupancy(const gfxd_kernel *kernel, gfxd_launch launch, bool as_text);
/* The options that it was worked out for. */
gfxd_launch cli_stated_launch(const gfxd_stated_occupancy *occupancy);
/* For cli_tree: the row of a gfxd_record. */
void cli_kernel_record_json(gfxd_out *out, const void *record);

typedef struct {
    gfxd_text name; /* its data is NULL if it is null */
    gfxd_unit unit;
    gfxd_record record; /* only its figures */
} cli_stored_row;

/* Gives `cell` the column's value, which is to be of the cell's kind, or else makes the cell null. */
typedef void cli_cell_reader(void *context, const cli_column *column, bool is_required, cli_cell *cell);
/* The reverse of writing a row as JSON. */
void cli_kernel_row_read(cli_cell_reader *read, void *context, cli_stored_row *row);

/* What rows are sorted by: a column, or the sum of two. */
typedef struct {
    int column, added;
} cli_kernel_order;

/* Each key that rows can be sorted by, but for the headings; NULL past the end. */
const char *cli_kernel_order_name(size_t index);
/* Returns false, after a message that lists the keys, if `key` is none of them. */
bool cli_kernel_order_parse(const char *key, cli_kernel_order *order);
/* The row's text, number or null under that order. A demangled name is put in `arena`. */
cli_cell cli_kernel_order_key(const cli_options *options, cli_kernel_order order, const cli_kernel_row *row,
                              gfxd_arena *arena, gfxd_error *err);

#endif
