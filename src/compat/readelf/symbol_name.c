#include "compat/readelf/symbol_name.h"

#include "kernel/demangle.h"

#include <stdio.h>

static bool stands_for_section(const gfxd_symbol *symbol) {
    return !symbol->name.size && symbol->type == GFXD_STT_SECTION;
}

static char *room(readelf_file *f) {
    if (!f->demangled)
        f->demangled = gfxd_arena_alloc(&f->elf.arena, GFXD_DEMANGLED_MAX, 1, &f->err);
    return f->demangled;
}

static gfxd_text name_of_section(readelf_file *f, const gfxd_symbol *symbol) {
    const bool has_number = symbol->raw_section != GFXD_SHN_UNDEF && symbol->raw_section < GFXD_SHN_LORESERVE;
    if (symbol->section && !f->elf.sections[symbol->section].is_name_lost)
        return f->elf.sections[symbol->section].name;
    readelf_warn(f, GFXD_NO_OFFSET, "a symbol stands for section %u, which has no name", symbol->raw_section);
    if (!(symbol->section || has_number) || !room(f))
        return gfxd_text_of(READELF_LOST);
    (void)snprintf(f->demangled, GFXD_DEMANGLED_MAX, "<section %u>",
                   symbol->section ? (unsigned)symbol->section : symbol->raw_section);
    return gfxd_text_of(f->demangled);
}

gfxd_text readelf_symbol_name(readelf_file *f, const gfxd_symbol *symbol) {
    if (symbol->is_name_lost)
        return gfxd_text_of(READELF_LOST);
    if (stands_for_section(symbol))
        return name_of_section(f, symbol);
    return f->request->demangles && room(f) ? gfxd_demangle_as_llvm(symbol->name, f->demangled)
                                            : symbol->name;
}

bool readelf_write_version(readelf_file *f, const gfxd_symbol *symbol, size_t index) {
    if (!f->has_read_versions) {
        f->versions = gfxd_elf_versions(&f->elf, &f->err);
        f->has_read_versions = true;
    }
    if (!f->versions.exist || symbol->is_name_lost || stands_for_section(symbol))
        return false;
    readelf_keep_warning(f);
    const gfxd_symbol_version version = gfxd_version_of(&f->elf, &f->versions, symbol, index, &f->err);
    if (version.is_lost) {
        gfxd_out_string(f->out, "@<corrupt>");
    } else if (version.name.size) {
        gfxd_out_string(f->out, version.is_default ? "@@" : "@");
        readelf_text(f, version.name);
    }
    return version.is_lost || version.name.size;
}
