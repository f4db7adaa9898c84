/* What the files that prune each format share. */
#ifndef GFXD_REWRITE_PRUNER_H
#define GFXD_REWRITE_PRUNER_H

#include "container/bundle.h"
#include "rewrite/prune.h"

typedef struct {
    gfxd_prune_plan *plan;
    const gfxd_prune_options *options;
    gfxd_arena *arena; /* the plan's, as is the error */
    gfxd_error *err;
    gfxd_budget budget;
    const char *member; /* this and the place are where the work is, or where it failed */
    gfxd_place place;
    uint64_t bundle_count; /* so far in this member */
    bool has_said_bitcode;
} gfxd_pruner;

void gfxd_pruner_warn(const gfxd_pruner *p, uint64_t offset, const char *what);
void gfxd_pruner_fingerprint(gfxd_pruner *p, const char *text, uint64_t number);
/* Walks a file for damage, which is a failure. */
bool gfxd_pruner_survey(gfxd_pruner *p, gfxd_range range);

/* Each adds the pruned file to `out`. It returns false, and adds nothing, if the file has no bundles. */
bool gfxd_prune_file(gfxd_pruner *p, gfxd_range range, gfxd_patchwork *out);
bool gfxd_prune_host(gfxd_pruner *p, gfxd_range range, gfxd_patchwork *out);
bool gfxd_prune_archive(gfxd_pruner *p, gfxd_range range, gfxd_patchwork *out);

/* If a file without bundles has GPU code all the same, `why` says why that cannot be pruned. */
void gfxd_explain_unpruned(gfxd_pruner *p, gfxd_range range, gfxd_error *why);

#endif
