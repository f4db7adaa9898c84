/* The nest of loops in a function. */
#ifndef GFXD_PROGRAM_LOOPS_H
#define GFXD_PROGRAM_LOOPS_H

#include "program/function.h"

/* For a function that has its blocks. Fails for lack of memory. */
bool gfxd_find_loops(gfxd_function *f);

#endif
