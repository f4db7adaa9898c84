/* Which entries of a bundle stay, and in what form. */
#ifndef GFXD_REWRITE_ENTRIES_H
#define GFXD_REWRITE_ENTRIES_H

#include "rewrite/pruner.h"

typedef struct {
    gfxd_target target;
    const char *modern_id; /* as the readers of compressed bundles need it */
    bool is_kept, is_stripped;
    gfxd_patchwork content;
} gfxd_fate;

/* Finds the devices that each name stands for. */
bool gfxd_wishes_prepare(gfxd_pruner *p);

/* The fate of each entry of the next bundle, whose savings and gaps go into the plan. NULL on failure. */
const gfxd_fate *gfxd_decide_entries(gfxd_pruner *p, const gfxd_bundle_table *table);
/* The same for entries that wait for the device link, and are in no bundle that could be compressed. */
const gfxd_fate *gfxd_decide_unlinked(gfxd_pruner *p, const gfxd_bundle_table *table);

#endif
