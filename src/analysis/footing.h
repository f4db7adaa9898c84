/* Two builds of a kernel put on one footing, where their figures rest on different things. */
#ifndef GFXD_ANALYSIS_FOOTING_H
#define GFXD_ANALYSIS_FOOTING_H

#include "analysis/comparison.h"

typedef struct {
    uint64_t of[GFXD_SIDES]; /* GFXD_UNKNOWN for a side that is missing, or that gives nothing to compare */
} gfxd_figures;

gfxd_figures gfxd_figures_of(const gfxd_comparison *comparison, gfxd_measure_id id, const gfxd_pair *pair);

/* Whether Triton gives one side its LDS, and the other was worked out with no regard for Triton's JSON. */
bool gfxd_pair_ignores_triton(const gfxd_pair *pair);

#endif
