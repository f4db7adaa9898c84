/* The one walk that cuts code into instructions. */
#ifndef GFXD_PROGRAM_CUT_H
#define GFXD_PROGRAM_CUT_H

#include "program/function.h"

/* Fills in the instructions and finds the padding. No instruction runs across a symbol, or across the target
 * of a branch that jumps over its start: what would is data. Fails for lack of memory. */
bool gfxd_cut(gfxd_function *f);

/* A look at the last bytes of a region that states no size. If this is false, it has no padding. */
bool gfxd_may_be_padded(const gfxd_elf *elf, const gfxd_region *region, gfxd_error *err);

#endif
