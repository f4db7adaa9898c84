/* Kernels outside PAL and before code object v3: known by a header, or by the values of their registers. */
#ifndef GFXD_KERNEL_CONFIG_H
#define GFXD_KERNEL_CONFIG_H

#include "kernel/record.h"

/* Those that start with an amd_kernel_code_t or have registers in .AMDGPU.config, in the arena of `elf`. They
 * have names, with no NUL after them, and no addresses or sizes yet. `processor` may be NULL. */
gfxd_kernel_list gfxd_configured_kernels(gfxd_elf *elf, gfxd_symbols symbols, const gfxd_processor *processor,
                                         gfxd_error *err);

/* Fills in what is still unknown from a stage's first two resource registers; either may be GFXD_UNKNOWN. */
void gfxd_apply_resources(gfxd_kernel *kernel, const gfxd_processor *processor, uint64_t rsrc1,
                          uint64_t rsrc2, bool is_compute);

#endif
