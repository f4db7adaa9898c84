/* The control flow of a function, and what its code refers to. */
#ifndef GFXD_PROGRAM_FLOW_H
#define GFXD_PROGRAM_FLOW_H

#include "program/function.h"

/* Fills in the labels, the references, the blocks and the edges. Fails for lack of memory. */
bool gfxd_find_flow(gfxd_function *f);

#endif
