/* Pairing kernels by their names, once it is settled which targets go together. */
#ifndef GFXD_ANALYSIS_PAIR_BY_NAME_H
#define GFXD_ANALYSIS_PAIR_BY_NAME_H

#include "analysis/pair.h"

typedef struct {
    gfxd_compared_kernel **items;
    size_t count;
} gfxd_compared_kernels;

/* Adds to `pairs` the kernels that share a target id, or else `by_processor` a processor, and a name. Of the
 * rest it adds those whose names differ only in their parameters, where that is unambiguous. */
void gfxd_pair_by_name(gfxd_inventory *inventory, const gfxd_compared_kernels sides[GFXD_SIDES],
                       bool by_processor, gfxd_pairs *pairs, gfxd_error *err);

#endif
