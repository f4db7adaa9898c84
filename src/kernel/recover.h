/* Kernels in an object that has lost its symbols, found by the look of their descriptors and headers. */
#ifndef GFXD_KERNEL_RECOVER_H
#define GFXD_KERNEL_RECOVER_H

#include "elf/elf.h"

/* Whether the bytes at the symbol can only be an amd_kernel_code_t. */
bool gfxd_starts_with_kernel_code(const gfxd_elf *elf, const gfxd_symbol *symbol);
/* If `symbols` name no code and no descriptor: symbols for the kernels that the bytes show. Else none.
 * They live in the arena of `elf`. */
gfxd_symbols gfxd_recover_symbols(gfxd_elf *elf, gfxd_symbols symbols, gfxd_error *err);
/* As in "kernel_0x1100", with a NUL after it. */
gfxd_text gfxd_stand_in_name(const char *prefix, uint64_t number, gfxd_arena *arena, gfxd_error *err);

#endif
