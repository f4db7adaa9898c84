/* Which jumps through registers are returns, and where those of local subroutines lead. */
#ifndef GFXD_PROGRAM_RETURNS_H
#define GFXD_PROGRAM_RETURNS_H

#include "program/blocks.h"

/* Among the jumps that are still unresolved, in a function that has its blocks.
 * Fails for lack of memory. */
bool gfxd_find_returns(const gfxd_function *f, gfxd_transfers transfers, gfxd_arena *arena);

#endif
