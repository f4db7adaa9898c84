/* A block dominates another if every path from the function's start to that one passes through it. */
#ifndef GFXD_PROGRAM_DOMINATORS_H
#define GFXD_PROGRAM_DOMINATORS_H

#include "program/function.h"

/* For each edge, whether it leads to a block that dominates its source. Those are the back edges of natural
 * loops, the only loops that a compiler knows. In a graph so tangled that the search would take more than
 * linear time, some may be missed. NULL for lack of memory. */
bool *gfxd_find_natural_edges(const gfxd_function *f, gfxd_arena *arena);

#endif
