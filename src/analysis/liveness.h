/* How many registers hold a value that is still needed, at each instruction. docs/analysis.md has the rules.
 */
#ifndef GFXD_ANALYSIS_LIVENESS_H
#define GFXD_ANALYSIS_LIVENESS_H

#include "analysis/flow.h"
#include "analysis/register_set.h"

typedef struct {
    uint16_t of[GFXD_REGISTER_FILES];
} gfxd_pressure;

typedef struct {
    unsigned count;
    uint64_t address;       /* of the first instruction that has so many */
    gfxd_register_set live; /* there, of all files */
} gfxd_peak;

typedef struct {
    gfxd_pressure *before; /* each step of the graph, in address order */
    size_t count;
    gfxd_peak peaks[GFXD_REGISTER_FILES];
    bool is_incomplete; /* there is a jump that cannot be followed, or a word that is no instruction */
} gfxd_liveness;

/* Fails for lack of memory. */
bool gfxd_liveness_find(gfxd_liveness *liveness, const gfxd_flow *flow, gfxd_arena *arena, gfxd_error *err);

#endif
