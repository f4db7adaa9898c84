/* Reading OLD and NEW. */
#ifndef GFXD_QUERY_DIFF_SIDES_H
#define GFXD_QUERY_DIFF_SIDES_H

#include "query/diff/state.h"

/* Reads both sides into the inventory, and says what is wrong with them. */
void gfxd_diff_read_sides(gfxd_diff *diff);

#endif
