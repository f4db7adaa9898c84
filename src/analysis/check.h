/* What is wrong with one image. */
#ifndef GFXD_ANALYSIS_CHECK_H
#define GFXD_ANALYSIS_CHECK_H

#include "analysis/check_parts.h"

/* Returns the kernels. Faults of the metadata are findings, and only other damage is an error. */
gfxd_kernel_list gfxd_check_image(const gfxd_check *check, gfxd_error *err);

#endif
