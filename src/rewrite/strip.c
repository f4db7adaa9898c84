#include "rewrite/strip.h"

#include "rewrite/elf_edit.h"

static bool is_unwanted(const gfxd_section *section) {
    return gfxd_elf_is_debug(section) && !(section->flags & GFXD_SHF_ALLOC);
}

/* Sections up to this one keep their indices, since tables that are not rewritten have those. The loader
 * reads such a table, and linkers put debug sections after all that it names. */
static size_t last_fixed(gfxd_elf *elf, gfxd_error *err) {
    if (!elf->header.section_count || gfxd_elf_section_of_type(elf, GFXD_SHT_GROUP))
        return elf->section_count;
    size_t last = 0;
    for (size_t i = 0; i < elf->section_count; i++) {
        if (elf->sections[i].type != GFXD_SHT_SYMTAB && elf->sections[i].type != GFXD_SHT_DYNSYM)
            continue;
        const gfxd_symbols symbols = gfxd_elf_symbols_in(elf, (uint32_t)i, err);
        for (size_t j = 0; j < symbols.count; j++)
            last = symbols.items[j].section > last ? symbols.items[j].section : last;
    }
    return last;
}

bool gfxd_strip_debug(gfxd_elf *elf, gfxd_piece_table *out) {
    bool has_debug = false;
    for (size_t i = 0; i < elf->section_count; i++)
        has_debug |= is_unwanted(&elf->sections[i]) && elf->sections[i].size;
    gfxd_elf_edit edit;
    if (has_debug && !gfxd_edit_supports(&elf->header))
        return gfxd_fail(out->err, elf->range.offset, "only a 64-bit code object can be stripped");
    if (!has_debug || !gfxd_edit_begin(&edit, elf, out))
        return false;
    const size_t fixed = last_fixed(elf, out->err);
    for (size_t i = 0; i < elf->section_count; i++) {
        if (!is_unwanted(&elf->sections[i]))
            continue;
        gfxd_edit_replace_section(&edit, i, gfxd_piece_table_like(out));
        edit.sections[i].flags &= ~(uint64_t)GFXD_SHF_COMPRESSED; /* which promises a header */
        edit.is_removed[i] = i > fixed;
    }
    gfxd_edit_finish(&edit);
    return true;
}
