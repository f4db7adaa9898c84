#include "kernel/symbol.h"

#include "base/text.h"

enum { SUFFIX_SIZE = sizeof GFXD_DESCRIPTOR_SUFFIX - 1 };

/* Hand-written kernels may leave their symbol's type unstated. */
bool gfxd_is_code_symbol(const gfxd_elf *elf, const gfxd_symbol *symbol) {
    if (symbol->section && symbol->type == GFXD_STT_NOTYPE)
        return elf->sections[symbol->section].flags & GFXD_SHF_EXECINSTR;
    return symbol->section && (symbol->type == GFXD_STT_FUNC || symbol->type == GFXD_STT_AMDGPU_HSA_KERNEL);
}

bool gfxd_is_function(const gfxd_elf *elf, const gfxd_symbol *symbol) {
    return gfxd_is_code_symbol(elf, symbol) &&
           (symbol->type != GFXD_STT_NOTYPE || symbol->binding != GFXD_STB_LOCAL);
}

gfxd_text gfxd_descriptor_owner(const gfxd_symbol *symbol) {
    if (symbol->type != GFXD_STT_OBJECT || !symbol->section ||
        !gfxd_text_ends(symbol->name, GFXD_DESCRIPTOR_SUFFIX))
        return (gfxd_text){"", 0};
    return (gfxd_text){symbol->name.data, symbol->name.size - SUFFIX_SIZE};
}
