/* Following the addresses that code builds from the program counter, to see what it calls and points at. */
#ifndef GFXD_LISTING_POINTERS_H
#define GFXD_LISTING_POINTERS_H

#include "listing/function.h"

/* Fills in the references of a function that has its labels. A register counts as known at a label only if
 * all the ways there agree on it. Fails for lack of memory. */
bool gfxd_find_references(gfxd_function *function, gfxd_arena *arena, gfxd_error *err);

#endif
