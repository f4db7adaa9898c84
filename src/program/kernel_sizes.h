/* The size of a kernel whose symbol states none, as is usual in hand-written code. */
#ifndef GFXD_PROGRAM_KERNEL_SIZES_H
#define GFXD_PROGRAM_KERNEL_SIZES_H

#include "program/program.h"

/* As gfxd_kernels_load from all sources. Such a kernel then has the size of its function in the model, which
 * ends at the next function and leaves out the padding. No code is read for the other kernels. */
gfxd_kernel_list gfxd_kernels_load_sized(gfxd_elf *elf, gfxd_error *err);
/* The second step alone, for all of an object's kernels. */
void gfxd_size_kernels(gfxd_elf *elf, gfxd_kernel_list kernels, gfxd_error *err);

#endif
