#include "listing/asm/sections.h"

#include "base/text.h"
#include "program/symbols.h"

bool gfxd_asm_keeps(const gfxd_section *section) {
    static const char *const made_by_linkers[] = {".got", ".eh_frame", ".relro_padding"};
    for (size_t i = 0; i < GFXD_COUNT(made_by_linkers); i++)
        if (gfxd_text_starts(section->name, made_by_linkers[i]))
            return false;
    return gfxd_is_loaded(section) && gfxd_asm_section_type(section);
}

const char *gfxd_asm_section_type(const gfxd_section *section) {
    static const char *const types[] = {[GFXD_SHT_PROGBITS] = "progbits",
                                        [GFXD_SHT_NOBITS] = "nobits",
                                        [GFXD_SHT_INIT_ARRAY] = "init_array",
                                        [GFXD_SHT_FINI_ARRAY] = "fini_array"};
    return section->type < GFXD_COUNT(types) ? types[section->type] : NULL;
}
