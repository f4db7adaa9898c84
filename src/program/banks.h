/* The VGPR banks of gfx1250. s_set_vgpr_msb selects them, and they hold along every branch and across calls.
 */
#ifndef GFXD_PROGRAM_BANKS_H
#define GFXD_PROGRAM_BANKS_H

#include "program/function.h"

/* Gives each VGPR operand its full number, or marks its bank as unknown where the paths to it disagree. The
 * function has its blocks. Fails for lack of memory. */
bool gfxd_resolve_banks(gfxd_function *f);

#endif
