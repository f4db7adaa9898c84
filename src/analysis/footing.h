/* Two builds of a kernel put on one footing, where their figures rest on different things. */
#ifndef GFXD_ANALYSIS_FOOTING_H
#define GFXD_ANALYSIS_FOOTING_H

#include "analysis/measures.h"
#include "analysis/pairing.h"

/* Why a pair's occupancy or LDS says less than it seems to. */
typedef enum {
    GFXD_NO_DOUBT,
    GFXD_LACKS_TRITON,  /* one side was worked out with no regard for Triton's JSON */
    GFXD_OTHER_LAUNCH,  /* the sides are for different block sizes or dynamic LDS */
    GFXD_BOUNDS_BY_LDS, /* neither gives the size of its dynamic LDS */
    GFXD_OTHER_BOUNDS,
    GFXD_DOUBT_COUNT
} gfxd_doubt;

typedef struct {
    uint64_t of[GFXD_SIDES]; /* GFXD_UNKNOWN for a side that is missing, or that gives nothing to compare */
    bool is_lacking[GFXD_SIDES]; /* the side's figure is not the true one: it may show a loss, but never
                                    passes */
    gfxd_doubt doubt;
} gfxd_figures;

gfxd_figures gfxd_figures_of(gfxd_measure_id id, const gfxd_pair *pair);

#endif
