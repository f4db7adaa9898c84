/* Pairing kernels by their names, once it is settled which targets go together. */
#ifndef GFXD_ANALYSIS_NAMESAKES_H
#define GFXD_ANALYSIS_NAMESAKES_H

#include "analysis/pairing.h"

typedef struct {
    gfxd_record **items;
    size_t count;
} gfxd_records;

/* Adds to `pairs` the records that share a target id, or else `by_processor` a processor, and a name. Of the
 * rest it adds those whose names differ only in their parameters, where that is unambiguous. */
void gfxd_pair_namesakes(gfxd_inventory *inventory, const gfxd_records sides[GFXD_SIDES], bool by_processor,
                         gfxd_pairs *pairs, gfxd_error *err);

/* In the inventory's arena. Marks the records as paired, if there are two. */
void gfxd_pairs_add(gfxd_pairs *pairs, gfxd_pair pair, gfxd_inventory *inventory, gfxd_error *err);

#endif
