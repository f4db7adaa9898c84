/* Whether a kernel takes LDS that its launch adds, of which its metadata gives no size. */
#ifndef GFXD_ANALYSIS_DYNAMIC_LDS_H
#define GFXD_ANALYSIS_DYNAMIC_LDS_H

#include "kernel/kernel.h"

/* Sets `has_dynamic_lds` in the footprint of each that shows a sign of it. */
void gfxd_find_dynamic_lds(gfxd_elf *elf, gfxd_kernel_list kernels, gfxd_error *err);

#endif
