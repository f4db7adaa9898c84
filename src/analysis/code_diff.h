/* The difference between two texts of a kernel, as the hunks of a unified diff. */
#ifndef GFXD_ANALYSIS_CODE_DIFF_H
#define GFXD_ANALYSIS_CODE_DIFF_H

#include "analysis/inventory.h"
#include "base/out.h"

/* `texts` are from gfxd_write_kernel_text. A label that is in both has its old number in both, so one more
 * label does not make every later branch differ. Fails for lack of memory. */
bool gfxd_write_code_diff(const gfxd_text texts[GFXD_SIDES], gfxd_out *out, gfxd_error *err);

#endif
