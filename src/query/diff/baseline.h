/* Reading a baseline: the output of `kernels --json`. */
#ifndef GFXD_QUERY_DIFF_BASELINE_H
#define GFXD_QUERY_DIFF_BASELINE_H

#include "query/diff/state.h"

/* Does nothing unless the side's file looks like JSON. */
void gfxd_diff_read_baseline(gfxd_diff *diff, gfxd_side which);

#endif
