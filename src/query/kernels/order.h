/* The orders that kernels' rows can be put in. */
#ifndef GFXD_QUERY_KERNELS_ORDER_H
#define GFXD_QUERY_KERNELS_ORDER_H

#include "query/kernels/row.h"

typedef struct {
    gfxd_key key;     /* with its offset in the whole row; of no kind if there is no order */
    bool adds_spills; /* of SGPRs */
} gfxd_kernel_order;

/* Each name that rows can be sorted by, but for the headings; NULL past the end. */
const char *gfxd_kernel_order_name(size_t index);
bool gfxd_kernel_order_find(const char *name, gfxd_kernel_order *order);

/* What the row is sorted by. Text is put in `arena`. */
gfxd_datum gfxd_kernel_rank(const gfxd_kernel_order *order, const gfxd_kernel_row *row, gfxd_arena *arena,
                            gfxd_error *err);
/* Numbers go down, text goes up, and what is unknown comes last. */
int gfxd_compare_ranks(const gfxd_datum *a, const gfxd_datum *b);

#endif
