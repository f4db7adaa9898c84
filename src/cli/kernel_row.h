/* The row that describes a kernel, and the orders that such rows can be put in. */
#ifndef GFXD_CLI_KERNEL_ROW_H
#define GFXD_CLI_KERNEL_ROW_H

#include "cli/origin.h"
#include "kernel/kernel.h"

/* Of its kernel, only the name, the values, the footprint and the arguments are used, so it can outlive its
 * ELF file. */
typedef struct {
    const cli_cell *origin; /* its first cells */
    gfxd_kernel kernel;
    bool shows_next_step; /* in text */
} cli_kernel_row;

void cli_kernel_table_init(cli_table *table, cli_run *run);
void cli_kernel_row_measure(cli_table *table, const cli_kernel_row *row);
void cli_kernel_row_write(const cli_table *table, gfxd_out *out, const cli_kernel_row *row);

/* What rows are sorted by: a column, or the sum of two. */
typedef struct {
    int column, added;
} cli_kernel_order;

/* Returns false, after a message that lists the keys, if `key` is none of them. */
bool cli_kernel_order_parse(const char *key, cli_kernel_order *order);
/* The row's text, number or null under that order. A demangled name is put in `arena`. */
cli_cell cli_kernel_order_key(const cli_options *options, cli_kernel_order order, const cli_kernel_row *row,
                              gfxd_arena *arena, gfxd_error *err);

#endif
