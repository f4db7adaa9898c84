#include "analysis/weight.h"

#include <gfxdump/gfxdump.h>

static gfxd_use use_of(const gfxd_section *section) {
    if (section->flags & GFXD_SHF_EXECINSTR)
        return GFXD_FOR_CODE;
    if (section->type == GFXD_SHT_NOTE)
        return GFXD_FOR_METADATA;
    return gfxd_elf_is_debug(section) ? GFXD_FOR_DEBUG : GFXD_FOR_OTHER;
}

void gfxd_weigh(const gfxd_elf *elf, uint64_t bytes[GFXD_USE_COUNT]) {
    for (gfxd_use use = GFXD_FOR_CODE; use < GFXD_USE_COUNT; use++)
        bytes[use] = !elf->section_count ? GFXD_UNKNOWN : use == GFXD_FOR_OTHER ? elf->range.size : 0;
    for (size_t i = 0; i < elf->section_count; i++) {
        const uint64_t size = gfxd_elf_section_range(elf, &elf->sections[i]).size;
        const uint64_t left = bytes[GFXD_FOR_OTHER],
                       taken = size < left ? size : left; /* they could overlap */
        bytes[GFXD_FOR_OTHER] -= taken;
        bytes[use_of(&elf->sections[i])] += taken;
    }
    if (elf->sections_inferred) /* no segment holds debug information */
        bytes[GFXD_FOR_DEBUG] = GFXD_UNKNOWN;
}
