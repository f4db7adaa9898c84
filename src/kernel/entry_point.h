/* Whether each descriptor leads to its kernel's code. */
#ifndef GFXD_KERNEL_ENTRY_POINT_H
#define GFXD_KERNEL_ENTRY_POINT_H

#include "kernel/kernel.h"

/* Sets each kernel's `entry_fault`. */
void gfxd_judge_entries(gfxd_elf *elf, gfxd_kernel_list kernels, gfxd_error *err);

#endif
