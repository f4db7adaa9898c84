/* The nest of loops in a control-flow graph. */
#ifndef GFXD_ANALYSIS_LOOPS_H
#define GFXD_ANALYSIS_LOOPS_H

#include "analysis/flow.h"

/* Fills in the order and the loops of a graph that has its edges, and which blocks are reached. */
bool gfxd_find_loops(gfxd_flow *flow, gfxd_arena *arena, gfxd_error *err);

#endif
