/* Finding the kernels that no descriptor symbol marks. All results live in the arena of `elf`. */
#ifndef GFXD_KERNEL_ENTRIES_H
#define GFXD_KERNEL_ENTRIES_H

#include "kernel/metadata.h"

/* These two give records with names, which have no NUL after them, and with no addresses or sizes yet.
 * `processor` may be NULL. */

/* The hardware stages and shader functions of a PAL pipeline. */
gfxd_kernel_list gfxd_pal_kernels(gfxd_elf *elf, gfxd_symbols symbols, const gfxd_processor *processor,
                                  gfxd_error *err);
/* Those that start with an amd_kernel_code_t or have registers in .AMDGPU.config. */
gfxd_kernel_list gfxd_configured_kernels(gfxd_elf *elf, gfxd_symbols symbols, const gfxd_processor *processor,
                                         gfxd_error *err);

/* Fills in what is still unknown from a stage's first two resource registers; either may be GFXD_UNKNOWN. */
void gfxd_apply_resources(gfxd_kernel *kernel, const gfxd_processor *processor, uint64_t rsrc1,
                          uint64_t rsrc2, bool is_compute);

/* Whether the bytes at the symbol can only be an amd_kernel_code_t. */
bool gfxd_starts_with_kernel_code(const gfxd_elf *elf, const gfxd_symbol *symbol);
/* If `symbols` name no code and no descriptor: symbols for the kernels that the bytes show. Else none. */
gfxd_symbols gfxd_recover_symbols(gfxd_elf *elf, gfxd_symbols symbols, gfxd_error *err);
/* As in "kernel_0x1100", with a NUL after it. */
gfxd_text gfxd_stand_in_name(const char *prefix, uint64_t number, gfxd_arena *arena, gfxd_error *err);

#endif
