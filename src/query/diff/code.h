/* --code: comparing the instructions of paired kernels. */
#ifndef GFXD_QUERY_DIFF_CODE_H
#define GFXD_QUERY_DIFF_CODE_H

#include "query/diff/state.h"

/* Gives each selected kernel its code's hash. */
void gfxd_diff_hash_code(gfxd_diff *diff);
/* Once they are compared, fills `texts`. */
void gfxd_diff_keep_code(gfxd_diff *diff);
/* The hunks for a change whose code differs. */
void gfxd_diff_write_code(gfxd_diff *diff, const gfxd_change *change, gfxd_out *out);

#endif
