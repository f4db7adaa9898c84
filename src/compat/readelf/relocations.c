/* -r: the relocation sections. */
#include "base/hex.h"
#include "compat/readelf/relr.h"
#include "compat/readelf/symbol_name.h"
#include "elf/packed_relocations.h"
#include "elf/relocation_names.h"

#include <inttypes.h>

enum { LONGEST_ROW = 256 };

typedef struct {
    const gfxd_section *section;
    gfxd_relocations entries;
    bool has_addends;
    gfxd_symbols symbols;
    bool is_dynamic;
} table;

static void write_heading(const readelf_file *f, const gfxd_section *section, bool has_count,
                          uint64_t count) {
    gfxd_out_string(f->out, "\nRelocation section '");
    readelf_text(f, readelf_section_name(section));
    gfxd_out_format(f->out, "' at offset 0x%" PRIx64 " contains ", section->offset);
    if (has_count)
        gfxd_out_decimal(f->out, count);
    gfxd_out_string(f->out, has_count ? " entries:\n" : READELF_LOST " entries:\n");
}

/* The symbol's name if the relocation before says who defines this one's type. */
static gfxd_text vendor_of(const table *t, size_t index) {
    const gfxd_relocation *before = index ? &t->entries.items[index - 1] : NULL;
    const bool is_vendor = before && before->type == GFXD_R_RISCV_VENDOR &&
                           before->offset == before[1].offset && before->symbol < t->symbols.count;
    return is_vendor ? t->symbols.items[before->symbol].name : (gfxd_text){"", 0};
}

/* All that comes before the symbol's name. `symbol` may be NULL. */
static void write_fields(const readelf_file *f, const table *t, size_t index, const gfxd_symbol *symbol) {
    const gfxd_relocation *r = &t->entries.items[index];
    const unsigned digits = (unsigned)readelf_digits(f);
    const gfxd_relocation_name type =
        gfxd_relocation_name_of(f->elf.header.machine, r->type, vendor_of(t, index));
    char *const line = gfxd_out_reserve(f->out, LONGEST_ROW);
    char *at = readelf_pad(line, gfxd_put_hex_block(line, r->offset, digits, GFXD_HEX_LOWER), 2 + digits);
    at = gfxd_put_hex_block(at, gfxd_relocation_info(&f->elf.header, r), digits, GFXD_HEX_LOWER);
    at = stpcpy(readelf_pad(line, at, 3 + 2 * digits), type.text[0] ? type.text : "Unknown");
    at = readelf_pad(line, at, 26 + 2 * digits);
    if (symbol)
        at = gfxd_put_hex_block(at, symbol->value, digits, GFXD_HEX_LOWER);
    f->out->pos = readelf_pad(line, at, 37 + 2 * digits);
}

static void write_entry(readelf_file *f, const table *t, size_t index) {
    const gfxd_relocation *r = &t->entries.items[index];
    if (r->symbol && r->symbol >= t->symbols.count) {
        readelf_warn(f, t->section->offset,
                     "relocation %zu of %.48s is not shown: it has symbol %" PRIu32 " of only %zu", index,
                     t->section->name.data, r->symbol, t->symbols.count);
        return;
    }
    const gfxd_symbol *symbol = r->symbol ? &t->symbols.items[r->symbol] : NULL;
    write_fields(f, t, index, symbol);
    if (symbol) {
        const gfxd_text name = readelf_symbol_name(f, symbol);
        readelf_text(f, name);
        if (!(t->is_dynamic && readelf_write_version(f, symbol, r->symbol)) && !name.size)
            gfxd_out_string(f->out, "<null>");
    }
    if (t->has_addends) {
        const bool has_minus = symbol && r->addend < 0;
        if (symbol)
            gfxd_out_string(f->out, has_minus ? " - " : " + ");
        gfxd_out_hex(f->out, has_minus ? 0 - (uint64_t)r->addend : (uint64_t)r->addend, 1);
    }
    gfxd_out_char(f->out, '\n');
}

/* Reads the entries, and writes the heading with their number. */
static table open_table(readelf_file *f, const gfxd_section *section) {
    const uint32_t type = section->type;
    table t = {section, .has_addends = type == GFXD_SHT_RELA || type == GFXD_SHT_ANDROID_RELA};
    if (type == GFXD_SHT_REL || type == GFXD_SHT_RELA) {
        if (readelf_is_table(f, section,
                             (size_t)gfxd_elf_word_size(&f->elf.header) * (t.has_addends ? 3 : 2)))
            t.entries = gfxd_elf_relocations(&f->elf, section, &f->err);
        write_heading(f, section, true, section->entry_size ? section->size / section->entry_size : 0);
        return t;
    }
    t.entries = type == GFXD_SHT_CREL ? gfxd_elf_crel(&f->elf, section, &t.has_addends, &f->err)
                                      : gfxd_elf_android_relocations(&f->elf, section, &f->err);
    write_heading(f, section, !readelf_keep_warning(f), t.entries.count);
    return t;
}

static void write_table(readelf_file *f, const gfxd_section *section) {
    table t = open_table(f, section);
    gfxd_out_string(f->out, f->elf.header.is_64_bit
                                ? "    Offset             Info             Type               Symbol's Value"
                                : " Offset     Info    Type                Sym. Value");
    gfxd_out_string(f->out, t.has_addends ? "  Symbol's Name + Addend\n" : "  Symbol's Name\n");
    t.has_addends |= section->type == GFXD_SHT_ANDROID_REL; /* LLVM shows them there too, as zeros */
    bool has_symbols = false;
    for (size_t i = 0; i < t.entries.count && !has_symbols; i++)
        has_symbols = t.entries.items[i].symbol;
    if (has_symbols)
        t.symbols = gfxd_elf_symbols_in(&f->elf, section->link, &f->err);
    t.is_dynamic = t.symbols.count && f->elf.sections[section->link].type == GFXD_SHT_DYNSYM;
    for (size_t i = 0; i < t.entries.count && !f->out->failed; i++)
        write_entry(f, &t, i);
}

static void write_relr(readelf_file *f, const gfxd_section *section) {
    if (!readelf_is_table(f, section, gfxd_elf_word_size(&f->elf.header))) {
        write_heading(f, section, false, 0);
        return;
    }
    const gfxd_reader entries =
        gfxd_range_load(gfxd_elf_section_range(&f->elf, section), &f->elf.arena, &f->err);
    write_heading(f, section, true, readelf_relr_count(&f->elf.header, entries));
    readelf_write_relr(f, entries);
}

void readelf_relocations(readelf_file *f) {
    bool found = false;
    for (size_t i = 0; i < f->elf.section_count; i++) {
        const gfxd_section *section = &f->elf.sections[i];
        const uint32_t type = section->type;
        if (type == GFXD_SHT_RELR || type == GFXD_SHT_ANDROID_RELR ||
            (type == GFXD_SHT_AARCH64_AUTH_RELR && f->elf.header.machine == GFXD_EM_AARCH64))
            write_relr(f, section);
        else if (type == GFXD_SHT_REL || type == GFXD_SHT_RELA || type == GFXD_SHT_CREL ||
                 type == GFXD_SHT_ANDROID_REL || type == GFXD_SHT_ANDROID_RELA)
            write_table(f, section);
        else
            continue;
        found = true;
        readelf_keep_warning(f);
    }
    if (!found)
        gfxd_out_string(f->out, "\nThere are no relocations in this file.\n");
}
