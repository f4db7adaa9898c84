/* Symbols and relocations as directives. A reference is written as its present bytes and a .reloc line, so
 * that the object has the same bytes, and yet a linker mends them once anything has moved. */
#include "base/escape.h"
#include "base/number.h"
#include "base/text.h"
#include "cli/asm/source.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>

enum { SHN_AMDGPU_LDS = 0xff00, SHN_COMMON = 0xfff2 };

static size_t symbol_count(const cli_asm *source) {
    return source->places.first[source->elf->section_count];
}

/* Of equal names, the one that other objects can see comes first, and so keeps it. */
static int compare_names(const void *left, const void *right) {
    const gfxd_symbol *a = *(const gfxd_symbol *const *)left, *b = *(const gfxd_symbol *const *)right;
    int order = strcmp(a->name.data, b->name.data);
    if (!order)
        order = (a->binding == GFXD_STB_LOCAL) - (b->binding == GFXD_STB_LOCAL);
    return order ? order : (a > b) - (a < b);
}

bool cli_asm_find_repeated_names(cli_asm *source) {
    const size_t count = symbol_count(source);
    gfxd_arena *arena = &source->elf->arena;
    const gfxd_symbol **sorted =
        (const gfxd_symbol **)gfxd_arena_alloc(arena, count, sizeof *sorted, source->err);
    uint32_t *repeats = gfxd_arena_alloc(arena, count, sizeof *repeats, source->err);
    if (!sorted || !repeats)
        return false;
    for (size_t i = 0; i < count; i++)
        sorted[i] = &source->places.symbols[i];
    qsort((void *)sorted, count, sizeof *sorted, compare_names);
    uint32_t repeat = 0;
    for (size_t i = 0; i < count; i++) {
        repeat = i && gfxd_text_equal(sorted[i]->name, sorted[i - 1]->name) ? repeat + 1 : 0;
        repeats[sorted[i] - source->places.symbols] = repeat;
    }
    source->repeats = repeats;
    return true;
}

static uint32_t repeat_of(const cli_asm *source, const gfxd_symbol *symbol) {
    const gfxd_symbols here = gfxd_places_in(&source->places, symbol->section);
    const bool is_relative = source->elf->header.type == GFXD_ET_REL;
    if ((uintptr_t)symbol - (uintptr_t)here.items < here.count * sizeof *symbol)
        return source->repeats[symbol - source->places.symbols];
    const uint64_t address =
        symbol->value + (is_relative ? source->elf->sections[symbol->section].address : 0);
    for (size_t i = gfxd_symbols_below(here, address); i < here.count && here.items[i].value == address; i++)
        if (gfxd_text_equal(here.items[i].name, symbol->name))
            return source->repeats[&here.items[i] - source->places.symbols];
    return 0;
}

bool cli_asm_is_renamed(const cli_asm *source, const gfxd_symbol *symbol) {
    return repeat_of(source, symbol) != 0;
}

static bool is_identifier(gfxd_text name) {
    for (size_t i = 0; i < name.size; i++)
        if (!isalnum((unsigned char)name.data[i]) && name.data[i] != '_' && name.data[i] != '.')
            return false;
    return name.size > 1 ? !isdigit((unsigned char)name.data[name.data[0] == '.'])
                         : isalpha((unsigned char)name.data[0]);
}

/* Short names in lower case could be registers, such as "vcc", or keywords, such as "off". */
static bool could_be_keyword(gfxd_text name) {
    enum { LONGEST_KEYWORD = 28 };
    return name.size <= LONGEST_KEYWORD && !gfxd_text_starts(name, "la") &&
           strchr("aeflmnoprstvx", name.data[0]);
}

static void write_inside_quotes(gfxd_out *out, gfxd_text text) {
    while (text.size) {
        size_t run = 0;
        while (run < text.size && text.data[run] != '"' && text.data[run] != '\\')
            run++;
        gfxd_out_printable(out, (gfxd_text){text.data, run});
        if (run < text.size)
            gfxd_out_format(out, "\\%c", text.data[run++]);
        text = (gfxd_text){text.data + run, text.size - run};
    }
}

void cli_asm_write_quoted(gfxd_out *out, gfxd_text text) {
    gfxd_out_char(out, '"');
    write_inside_quotes(out, text);
    gfxd_out_char(out, '"');
}

static void write_name(const cli_asm *source, const gfxd_symbol *symbol, bool is_quoted) {
    const uint32_t repeat = repeat_of(source, symbol);
    gfxd_out_string(source->out, is_quoted ? "\"" : "");
    write_inside_quotes(source->out, symbol->name);
    if (repeat)
        gfxd_out_format(source->out, ".copy%" PRIu32, repeat);
    gfxd_out_string(source->out, is_quoted ? "\"" : "");
}

void cli_asm_write_name(const cli_asm *source, const gfxd_symbol *symbol) {
    write_name(source, symbol, !is_identifier(symbol->name));
}

void cli_asm_write_operand(const cli_asm *source, const gfxd_symbol *symbol) {
    write_name(source, symbol, !is_identifier(symbol->name) || could_be_keyword(symbol->name));
}

static void write_directive(const cli_asm *source, const char *directive, const gfxd_symbol *symbol,
                            const char *rest) {
    if (!directive)
        return;
    gfxd_out_format(source->out, "\t%s ", directive);
    cli_asm_write_name(source, symbol);
    gfxd_out_string(source->out, rest);
}

static void write_attributes(const cli_asm *source, const gfxd_symbol *symbol) {
    static const char *const visibilities[] = {NULL, ".internal", ".hidden", ".protected"};
    if (symbol->binding != GFXD_STB_LOCAL)
        write_directive(source, symbol->binding == GFXD_STB_WEAK ? ".weak" : ".globl", symbol, "\n");
    write_directive(source, visibilities[symbol->other & 3], symbol, "\n");
    if (symbol->type == GFXD_STT_FUNC || symbol->type == GFXD_STT_OBJECT)
        write_directive(source, ".type", symbol,
                        symbol->type == GFXD_STT_FUNC ? ",@function\n" : ",@object\n");
}

void cli_asm_define(const cli_asm *source, const gfxd_symbol *symbol) {
    if (symbol->type == GFXD_STT_SECTION)
        return;
    write_attributes(source, symbol);
    cli_asm_write_name(source, symbol);
    gfxd_out_string(source->out, ":\n");
}

void cli_asm_write_size(const cli_asm *source, const gfxd_symbol *symbol, bool ends_here) {
    if (!symbol->size)
        return;
    write_directive(source, ".size", symbol, ", ");
    if (ends_here) {
        gfxd_out_string(source->out, ".-");
        cli_asm_write_name(source, symbol);
    } else {
        gfxd_out_decimal(source->out, symbol->size);
    }
    gfxd_out_char(source->out, '\n');
}

void cli_asm_write_unplaced_symbols(const cli_asm *source) {
    const gfxd_symbols symbols = gfxd_places_in(&source->places, 0);
    for (const gfxd_symbol *symbol = symbols.items; symbol < symbols.items + symbols.count; symbol++) {
        if (symbol->type == GFXD_STT_FILE)
            continue;
        if (symbol->raw_section != GFXD_SHN_ABS || symbol->binding != GFXD_STB_LOCAL)
            write_attributes(source, symbol);
        if (symbol->raw_section == GFXD_SHN_ABS) {
            write_directive(source, ".set", symbol, ", ");
            gfxd_out_format(source->out, "%" PRId64 "\n", (int64_t)symbol->value);
        } else if (symbol->raw_section == SHN_AMDGPU_LDS || symbol->raw_section == SHN_COMMON) {
            write_directive(source, symbol->raw_section == SHN_COMMON ? ".comm" : ".amdgpu_lds", symbol,
                            ", ");
            gfxd_out_format(source->out, "%" PRIu64 ", %" PRIu64 "\n", symbol->size, symbol->value);
        }
    }
}

bool cli_asm_keeps(const gfxd_section *section) {
    static const char *const made_by_linkers[] = {".got", ".eh_frame", ".relro_padding"};
    for (size_t i = 0; i < GFXD_COUNT(made_by_linkers); i++)
        if (gfxd_text_starts(section->name, made_by_linkers[i]))
            return false;
    return gfxd_is_loaded(section) && cli_asm_section_type(section);
}

const char *cli_asm_section_type(const gfxd_section *section) {
    enum { SHT_INIT_ARRAY = 14, SHT_FINI_ARRAY = 15 };
    static const char *const types[] = {[GFXD_SHT_PROGBITS] = "progbits",
                                        [GFXD_SHT_NOBITS] = "nobits",
                                        [SHT_INIT_ARRAY] = "init_array",
                                        [SHT_FINI_ARRAY] = "fini_array"};
    return section->type < GFXD_COUNT(types) ? types[section->type] : NULL;
}

bool cli_asm_has(const cli_asm *source, gfxd_location location) {
    return location.section ? cli_asm_keeps(&source->elf->sections[location.section])
                            : location.symbol != NULL;
}

void cli_asm_begin_relocation(const cli_asm *source, const char *anchor, uint64_t offset, uint32_t type) {
    gfxd_out_format(source->out, "\t.reloc %s+%" PRIu64 ", %s, ", anchor, offset,
                    gfxd_amdgpu_relocation_of(type)->name);
}

void cli_asm_write_location(const cli_asm *source, gfxd_location location, uint64_t addend) {
    if (location.symbol)
        cli_asm_write_name(source, location.symbol);
    else
        gfxd_out_format(source->out, ".Lsection%" PRIu32, location.section);
    if (location.offset + addend)
        gfxd_out_format(source->out, "%+" PRId64, (int64_t)(location.offset + addend));
}

void cli_asm_write_links(const cli_asm *source, const char *anchor, uint32_t section, uint64_t address,
                         gfxd_reader bytes) {
    const gfxd_links links = gfxd_links_within(&source->links, section, address, bytes.size);
    for (size_t i = 0; i < links.count; i++) {
        const gfxd_link *link = &links.items[i];
        const uint32_t type = link->type == GFXD_R_RELATIVE64 ? GFXD_R_ABS64 : link->type;
        const size_t offset = (size_t)(link->address - address);
        uint64_t in_place = 0;
        if (link->addend_in_place && type != GFXD_R_REL16)
            gfxd_peek_le(&bytes, offset, 4, &in_place);
        const gfxd_location location = gfxd_locate(&source->links, section, link->to);
        if (!gfxd_amdgpu_relocation_of(type) || !cli_asm_has(source, location)) {
            gfxd_fail(source->err, bytes.origin + offset,
                      "a relocation of type %" PRIu32 " cannot be written as assembly", link->type);
            continue;
        }
        cli_asm_begin_relocation(source, anchor, offset, type);
        cli_asm_write_location(source, location, (uint64_t)(int32_t)in_place);
        gfxd_out_char(source->out, '\n');
    }
}
