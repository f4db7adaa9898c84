/* Which kernel of the old build is which of the new one. */
#ifndef GFXD_ANALYSIS_PAIRING_H
#define GFXD_ANALYSIS_PAIRING_H

#include "analysis/inventory.h"

typedef struct {
    gfxd_record *of[GFXD_SIDES]; /* one may be NULL */
} gfxd_pair;

typedef struct {
    gfxd_pair *items;
    size_t count;
} gfxd_pairs;

/* Puts every record in a pair, in the inventory's arena. It is in several if its target has become several
 * that differ in features, or the reverse. Gives none, and an error, without memory. */
gfxd_pairs gfxd_pair_kernels(gfxd_inventory *inventory, gfxd_error *err);

/* The new one, unless there is only the old. */
static inline const gfxd_record *gfxd_pair_latest(const gfxd_pair *pair) {
    return pair->of[pair->of[GFXD_NEW] ? GFXD_NEW : GFXD_OLD];
}

static inline bool gfxd_pair_is_renamed(const gfxd_pair *pair) {
    return pair->of[GFXD_OLD] && pair->of[GFXD_NEW] &&
           pair->of[GFXD_OLD]->stable_name != pair->of[GFXD_NEW]->stable_name;
}

static inline bool gfxd_pair_is_retargeted(const gfxd_pair *pair) {
    return pair->of[GFXD_OLD] && pair->of[GFXD_NEW] &&
           pair->of[GFXD_OLD]->unit->target != pair->of[GFXD_NEW]->unit->target;
}

static inline bool gfxd_pair_is_reconfigured(const gfxd_pair *pair) {
    const gfxd_record *old = pair->of[GFXD_OLD], *new = pair->of[GFXD_NEW];
    return old && new && gfxd_is_configured(old) && gfxd_is_configured(new) &&
           (old->occupancy.details.num_warps != new->occupancy.details.num_warps ||
            old->occupancy.details.num_stages != new->occupancy.details.num_stages);
}

#endif
