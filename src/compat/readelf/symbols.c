/* -s and --dyn-syms: the symbol tables. */
#include "base/hex.h"
#include "base/number.h"
#include "compat/readelf/symbol_name.h"
#include "elf/dynamic.h"
#include "elf/names.h"

enum { VISIBILITY = 3, VARIANT_CALL = 0x80, OTHER_WIDTH = 13, LONGEST_ROW = 256 };

static char *put_right(char *at, uint64_t value, size_t width) {
    size_t digits = 1;
    for (uint64_t rest = value; rest >= 10; rest /= 10)
        digits++;
    memset(at, ' ', sizeof(uint64_t));
    return gfxd_put_decimal(at + (digits < width ? width - digits : 0), value);
}

static char *put_type(char *at, uint16_t machine, uint8_t type) {
    enum { FIRST_OF_OS = 10, AMDGPU_INDIRECT_FUNCTION = 11, FIRST_OF_PROCESSOR = 13 };
    const char *name = gfxd_symbol_type_name(machine, type);
    if (name)
        return stpcpy(at, name);
    if (machine == GFXD_EM_AMDGPU && type == AMDGPU_INDIRECT_FUNCTION)
        return gfxd_put_hex(at, type, 1);
    const char *range = type < FIRST_OF_PROCESSOR ? "<OS specific>: " : "<processor specific>: ";
    return gfxd_put_decimal(stpcpy(at, type < FIRST_OF_OS ? "<unknown>: " : range), type);
}

static char *put_other(char *at, uint16_t machine, uint8_t other) {
    static const char *const visibilities[] = {"DEFAULT", "INTERNAL", "HIDDEN", "PROTECTED"};
    const uint8_t rest = other & (uint8_t)~(VISIBILITY | VARIANT_CALL);
    at = stpcpy(at, visibilities[other & VISIBILITY]);
    if (other <= VISIBILITY)
        return at;
    if (machine != GFXD_EM_AARCH64 && machine != GFXD_EM_RISCV)
        return stpcpy(gfxd_put_hex(stpcpy(at, " [<other: 0x"), other, 1), ">]");
    if (!(other & VARIANT_CALL))
        return at;
    at = stpcpy(at, machine == GFXD_EM_RISCV ? " [VARIANT_CC" : " [VARIANT_PCS");
    return stpcpy(rest ? gfxd_put_hex(stpcpy(at, " | "), rest, 1) : at, "]");
}

static char *put_section(char *at, const gfxd_symbol *symbol) {
    enum { FIRST_OF_OS = 0xff20, FIRST_UNASSIGNED = 0xff40 };
    const uint16_t raw = symbol->raw_section;
    if (raw == GFXD_SHN_UNDEF)
        return stpcpy(at, "UND");
    if (raw == GFXD_SHN_ABS || raw == GFXD_SHN_COMMON)
        return stpcpy(at, raw == GFXD_SHN_COMMON ? "COM" : "ABS");
    if (symbol->section || raw < GFXD_SHN_LORESERVE)
        return put_right(at, symbol->section ? symbol->section : raw, 3);
    const char *range = raw < FIRST_UNASSIGNED ? "OS[0x" : "RSV[0x";
    return stpcpy(gfxd_put_hex(stpcpy(at, raw < FIRST_OF_OS ? "PRC[0x" : range), raw, 4), "]");
}

/* All that comes before the name. */
static void write_fields(const readelf_file *f, const gfxd_symbol *symbol, size_t index, size_t other_width) {
    const unsigned digits = (unsigned)readelf_digits(f);
    const uint16_t machine = f->elf.header.machine;
    const char *binding = gfxd_symbol_binding_name(symbol->binding);
    char *const line = gfxd_out_reserve(f->out, LONGEST_ROW);
    char *at = stpcpy(put_right(line, index, 6), ": ");
    at = readelf_pad(line, gfxd_put_hex_block(at, symbol->value, digits, GFXD_HEX_LOWER), 9 + digits);
    at = readelf_pad(line, put_right(at, symbol->size, 5), 15 + digits);
    at = readelf_pad(line, put_type(at, machine, symbol->type), 23 + digits);
    at = readelf_pad(line, binding ? stpcpy(at, binding) : gfxd_put_hex(at, symbol->binding, 1), 30 + digits);
    at = readelf_pad(line, put_other(at, machine, symbol->other), 40 + digits + other_width);
    f->out->pos = readelf_pad(line, put_section(at, symbol), 43 + digits);
}

/* `section` may be NULL. */
static void write_table(readelf_file *f, const gfxd_section *section, gfxd_symbols symbols, bool is_dynamic) {
    readelf_keep_warning(f);
    if (!symbols.count)
        return;
    size_t other_width = 0;
    for (size_t i = 0; i < symbols.count; i++)
        other_width = symbols.items[i].other > VISIBILITY ? OTHER_WIDTH : other_width;
    const gfxd_text name = section ? readelf_section_name(section) : gfxd_text_of("");
    gfxd_out_string(f->out, name.size ? "\nSymbol table '" : "\nSymbol table for image");
    readelf_text(f, name);
    gfxd_out_format(
        f->out, "%s contains %zu entries:\n   Num:    %-*s Size Type    Bind   Vis%*s       Ndx Name\n",
        name.size ? "'" : "", symbols.count, readelf_digits(f) - 2, "Value", (int)other_width, "");
    for (size_t i = 0; i < symbols.count && !f->out->failed; i++) {
        write_fields(f, &symbols.items[i], i, other_width);
        readelf_text(f, readelf_symbol_name(f, &symbols.items[i]));
        if (is_dynamic)
            readelf_write_version(f, &symbols.items[i], i);
        gfxd_out_char(f->out, '\n');
    }
}

void readelf_dynamic_symbols(readelf_file *f) {
    const gfxd_dynamic table = gfxd_elf_dynamic(&f->elf, &f->err);
    readelf_keep_warning(f);
    write_table(f, gfxd_elf_section_of_type(&f->elf, GFXD_SHT_DYNSYM),
                gfxd_elf_dynamic_symbols(&f->elf, &table, &f->err), true);
}

void readelf_symbols(readelf_file *f) {
    const gfxd_section *section = gfxd_elf_section_of_type(&f->elf, GFXD_SHT_SYMTAB);
    if (section && readelf_is_table(f, section, gfxd_elf_symbol_size(&f->elf.header)))
        write_table(f, section, gfxd_elf_symbols(&f->elf, &f->err), false);
}
