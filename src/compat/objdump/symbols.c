#include "compat/objdump/symbols.h"

#include "compat/objdump/words.h"
#include "elf/versions.h"

gfxd_symbols objdump_load_symbols(gfxd_elf *elf, uint32_t type, gfxd_error *err) {
    const gfxd_section *table = gfxd_elf_section_of_type(elf, type);
    return gfxd_elf_symbols_in(elf, table ? (uint32_t)(table - elf->sections) : 0, err);
}

static bool is_common(const gfxd_symbol *symbol) {
    return symbol->type == GFXD_STT_COMMON || symbol->raw_section == GFXD_SHN_COMMON;
}

uint64_t objdump_symbol_value(const gfxd_elf *elf, const gfxd_symbol *symbol) {
    if (symbol->raw_section == GFXD_SHN_UNDEF)
        return 0;
    if (is_common(symbol))
        return symbol->size;
    /* There the lowest bit of a function's address chooses the instruction set. */
    const bool has_mode = (elf->header.machine == GFXD_EM_ARM || elf->header.machine == GFXD_EM_MIPS) &&
                          symbol->type == GFXD_STT_FUNC && symbol->raw_section != GFXD_SHN_ABS;
    return symbol->value & ~(uint64_t)has_mode;
}

/* A section's symbol goes by the section's name. */
static gfxd_text name_of(const gfxd_elf *elf, const gfxd_symbol *symbol) {
    return symbol->type == GFXD_STT_SECTION && symbol->section ? elf->sections[symbol->section].name
                                                               : symbol->name;
}

static char scope_of(const gfxd_symbol *symbol) {
    if (symbol->binding == GFXD_STB_GNU_UNIQUE)
        return 'u';
    if (symbol->binding == GFXD_STB_WEAK || (!symbol->section && symbol->raw_section != GFXD_SHN_ABS))
        return ' ';
    return symbol->binding == GFXD_STB_LOCAL ? 'l' : 'g';
}

static void write_letters(const gfxd_symbol *symbol, bool is_dynamic, gfxd_out *out) {
    static const char kinds[16] = {
        [GFXD_STT_OBJECT] = 'O', [GFXD_STT_FUNC] = 'F', [GFXD_STT_FILE] = 'f', [GFXD_STT_COMMON] = 'O'};
    const bool is_for_debugger = symbol->type == GFXD_STT_SECTION || symbol->type == GFXD_STT_FILE;
    gfxd_out_format(out, " %c%c  %c%c%c ", scope_of(symbol), symbol->binding == GFXD_STB_WEAK ? 'w' : ' ',
                    symbol->type == GFXD_STT_GNU_IFUNC ? 'i' : ' ',
                    is_dynamic        ? 'D'
                    : is_for_debugger ? 'd'
                                      : ' ',
                    kinds[symbol->type] ? kinds[symbol->type] : ' ');
}

static void write_section_and_size(const objdump_request *request, const gfxd_elf *elf,
                                   const gfxd_symbol *symbol, gfxd_out *out) {
    if (symbol->raw_section == GFXD_SHN_ABS)
        gfxd_out_string(out, "*ABS*");
    else if (is_common(symbol))
        gfxd_out_string(out, "*COM*");
    else if (!symbol->section)
        gfxd_out_string(out, "*UND*");
    else
        objdump_write_text(request, out, elf->sections[symbol->section].name);
    gfxd_out_char(out, '\t');
    const uint32_t alignment = symbol->raw_section == GFXD_SHN_COMMON ? (uint32_t)symbol->value : 0;
    gfxd_out_hex(out, is_common(symbol) ? alignment : symbol->size, objdump_address_digits(elf));
}

/* All but a symbol's default version stand in brackets. */
static void write_version(const objdump_request *request, gfxd_symbol_version version, gfxd_out *out) {
    enum { WIDTH = 12 };
    const bool has_brackets = version.name.size && !version.is_default;
    gfxd_out_string(out, has_brackets ? " (" : "  ");
    objdump_write_text(request, out, version.name);
    gfxd_out_repeat(out, ')', has_brackets);
    const size_t size = 1 + version.name.size + has_brackets;
    gfxd_out_repeat(out, ' ', size < WIDTH ? WIDTH - size : 0);
}

static void write_visibility(const gfxd_symbol *symbol, gfxd_out *out) {
    static const char *const names[] = {"", " .internal", " .hidden", " .protected"};
    if (symbol->other < GFXD_COUNT(names))
        gfxd_out_string(out, names[symbol->other]);
    else
        gfxd_out_format(out, " 0x%02x", symbol->other);
}

void objdump_write_symbols(const objdump_request *request, gfxd_elf *elf, uint32_t type, gfxd_out *out,
                           gfxd_error *err) {
    const bool is_dynamic = type == GFXD_SHT_DYNSYM;
    gfxd_out_string(out, is_dynamic ? "\nDYNAMIC SYMBOL TABLE:\n" : "\nSYMBOL TABLE:\n");
    const gfxd_symbols symbols = objdump_load_symbols(elf, type, err);
    const gfxd_versions versions = is_dynamic ? gfxd_elf_versions(elf, err) : (gfxd_versions){0};
    for (size_t i = 1; i < symbols.count; i++) {
        const gfxd_symbol *symbol = &symbols.items[i];
        const uint64_t address = objdump_symbol_value(elf, symbol) +
                                 (symbol->section ? gfxd_elf_value_base(elf, symbol->section) : 0);
        if (!objdump_takes_address(request, address))
            continue;
        gfxd_out_hex(out, address, objdump_address_digits(elf));
        write_letters(symbol, is_dynamic, out);
        write_section_and_size(request, elf, symbol, out);
        if (versions.exist)
            write_version(request, gfxd_version_of(elf, &versions, symbol, i, err), out);
        write_visibility(symbol, out);
        gfxd_out_char(out, ' ');
        objdump_write_name(request, out, name_of(elf, symbol));
        gfxd_out_char(out, '\n');
    }
}
