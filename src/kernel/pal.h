/* PAL pipelines, whose metadata describes hardware stages and not kernels. */
#ifndef GFXD_KERNEL_PAL_H
#define GFXD_KERNEL_PAL_H

#include "kernel/record.h"

/* The hardware stages and shader functions, in the arena of `elf`. They have names, with no NUL after them,
 * and no addresses or sizes yet. `processor` may be NULL. */
gfxd_kernel_list gfxd_pal_kernels(gfxd_elf *elf, gfxd_symbols symbols, const gfxd_processor *processor,
                                  gfxd_error *err);

#endif
