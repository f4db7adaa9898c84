/* What a symbol of a code object stands for: code, a function, or a kernel's descriptor. */
#ifndef GFXD_KERNEL_SYMBOL_H
#define GFXD_KERNEL_SYMBOL_H

#include "elf/elf.h"

#define GFXD_DESCRIPTOR_SUFFIX ".kd"

/* Whether it marks code, if only as a label. */
bool gfxd_is_code_symbol(const gfxd_elf *elf, const gfxd_symbol *symbol);
/* Whether it is the symbol of some code that is entered from elsewhere, and not only a label. */
bool gfxd_is_function(const gfxd_elf *elf, const gfxd_symbol *symbol);
/* The name of the kernel that `symbol` is the descriptor of, with no NUL after it; or empty text. */
gfxd_text gfxd_descriptor_owner(const gfxd_symbol *symbol);

#endif
