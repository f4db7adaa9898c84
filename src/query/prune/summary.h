/* What pruning saves for each target, and which kernels it leaves without code. */
#ifndef GFXD_QUERY_PRUNE_SUMMARY_H
#define GFXD_QUERY_PRUNE_SUMMARY_H

#include "rewrite/prune.h"
#include "run/rows.h"

typedef struct {
    const char *target;
    uint64_t objects, kept_objects, bytes, kept_bytes, saved_bytes;
} gfxd_saving_row;

typedef struct {
    const char *file;
    const char *destination; /* what -o names, or NULL */
    const char *output;      /* the same, but only if it has been written */
    uint64_t input_bytes, output_bytes;
    gfxd_list missing;
} gfxd_prune_summary;

extern const gfxd_table gfxd_savings_table, gfxd_prune_summary_table;

/* As messages: the bundles that have nothing for a kept device, and their kernels. */
void gfxd_prune_say_gaps(gfxd_run *run, const gfxd_prune_plan *plan);
/* Both tables. */
void gfxd_prune_yield(gfxd_run *run, const gfxd_prune_plan *plan, uint64_t input_size,
                      const char *destination, bool is_written);

#endif
