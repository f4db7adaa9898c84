/* Which kernel of the old build is which of the new one. */
#ifndef GFXD_ANALYSIS_PAIRING_H
#define GFXD_ANALYSIS_PAIRING_H

#include "analysis/inventory.h"

typedef struct {
    gfxd_record *of[GFXD_SIDES]; /* one may be NULL */
    bool name_repeats;           /* for its target, on one side or both */
} gfxd_pair;

typedef struct {
    gfxd_pair *items;
    size_t count;
} gfxd_pairs;

/* Puts every record in one pair, in the inventory's arena. Gives none, and an error, without memory. */
gfxd_pairs gfxd_pair_kernels(gfxd_inventory *inventory, gfxd_error *err);

/* The new one, unless there is only the old. */
static inline const gfxd_record *gfxd_pair_latest(const gfxd_pair *pair) {
    return pair->of[pair->of[GFXD_NEW] ? GFXD_NEW : GFXD_OLD];
}

#endif
