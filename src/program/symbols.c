#include "program/symbols.h"

#include "base/number.h"
#include "base/text.h"

#include <stdlib.h>

static int compare_symbols(const void *left, const void *right) {
    const gfxd_symbol *a = left, *b = right;
    if (a->section != b->section)
        return gfxd_compare(a->section, b->section);
    if (a->value != b->value)
        return gfxd_compare(a->value, b->value);
    if (!a->section && a->name.data != b->name.data) /* compilers write thousands with equal values */
        return gfxd_compare((uintptr_t)a->name.data, (uintptr_t)b->name.data);
    const int order = strcmp(a->name.data, b->name.data);
    return order ? order : gfxd_compare(a->type, b->type);
}

static int compare_sections(const void *left, const void *right) {
    const gfxd_section *a = *(const gfxd_section *const *)left, *b = *(const gfxd_section *const *)right;
    if (a->address != b->address)
        return gfxd_compare(a->address, b->address);
    return a->size != b->size ? gfxd_compare(a->size, b->size) : (a > b) - (a < b);
}

enum { AT_START = 1, BELOW_START = 2 };

/* Leaves marks in `named` for each section with a symbol at or below its start. */
static size_t copy_named(const gfxd_elf *elf, gfxd_symbols from, gfxd_symbol *to, size_t *named) {
    size_t count = 0;
    for (size_t i = 0; i < from.count; i++) {
        gfxd_symbol symbol = from.items[i];
        if (!symbol.name.size || symbol.type == GFXD_STT_SECTION)
            continue;
        const uint64_t start = elf->sections[symbol.section].address;
        symbol.value += gfxd_elf_value_base(elf, symbol.section);
        named[symbol.section] |= symbol.value == start ? AT_START : symbol.value < start ? BELOW_START : 0;
        to[count++] = symbol;
    }
    return count;
}

bool gfxd_symbol_map_load(gfxd_symbol_map *map, gfxd_elf *elf, gfxd_error *err) {
    return gfxd_symbol_map_make(map, elf, gfxd_elf_symbols(elf, err), GFXD_LOADED_SECTIONS, err);
}

bool gfxd_symbol_map_make(gfxd_symbol_map *map, gfxd_elf *elf, gfxd_symbols table,
                          gfxd_symbol_map_reach reach, gfxd_error *err) {
    const size_t sections = elf->section_count;
    gfxd_symbol *symbols = gfxd_arena_alloc(&elf->arena, table.count + sections, sizeof *symbols, err);
    size_t *first = gfxd_arena_alloc(&elf->arena, sections + 2, sizeof *first, err);
    const gfxd_section **loaded =
        (const gfxd_section **)gfxd_arena_alloc(&elf->arena, sections, sizeof *loaded, err);
    if (!symbols || !first || !loaded)
        return false;

    memset(first, 0, (sections + 2) * sizeof *first);
    size_t count = copy_named(elf, table, symbols, first), loaded_count = 0;
    for (uint32_t i = 1; i < sections; i++) {
        const gfxd_section *section = &elf->sections[i];
        if (reach == GFXD_LOADED_SECTIONS && !gfxd_is_loaded(section))
            continue;
        loaded[loaded_count++] = section;
        if (!(first[i] & AT_START) || (reach == GFXD_EVERY_SECTION && (first[i] & BELOW_START)))
            symbols[count++] =
                (gfxd_symbol){section->name, section->address, .section = i, .type = GFXD_STT_SECTION};
    }
    qsort(symbols, count, sizeof *symbols, compare_symbols);
    qsort((void *)loaded, loaded_count, sizeof *loaded, compare_sections);
    for (size_t section = 0, i = 0; section < sections + 2; section++) {
        while (i < count && symbols[i].section < section)
            i++;
        first[section] = i;
    }
    *map = (gfxd_symbol_map){elf, table, reach, symbols, first, loaded, loaded_count};
    return true;
}

size_t gfxd_symbols_below(gfxd_symbols symbols, uint64_t address) {
    size_t low = 0, high = symbols.count;
    while (low < high) {
        const size_t middle = low + (high - low) / 2;
        if (symbols.items[middle].value < address)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

const gfxd_symbol *gfxd_symbol_before(gfxd_symbols symbols, uint64_t address) {
    const size_t count = address == UINT64_MAX ? symbols.count : gfxd_symbols_below(symbols, address + 1);
    return count ? &symbols.items[count - 1] : NULL;
}

/* A function or a variable says more than a label does, even one that is nearer. */
const gfxd_symbol *gfxd_symbol_around(gfxd_symbols symbols, uint64_t address) {
    enum { MOST_LOOKED_AT = 64 };
    const gfxd_symbol *nearest = gfxd_symbol_before(symbols, address);
    const size_t count = nearest ? (size_t)(nearest - symbols.items) + 1 : 0;
    for (size_t back = 0; back < count && back < MOST_LOOKED_AT; back++) {
        const gfxd_symbol *symbol = nearest - back;
        if (nearest->value == address && symbol->value != address)
            break;
        if (address - symbol->value < symbol->size)
            return symbol;
    }
    return nearest && !nearest->size ? nearest : NULL;
}

size_t gfxd_sections_up_to(const gfxd_symbol_map *map, uint64_t address) {
    size_t low = 0, high = map->loaded_count;
    while (low < high) {
        const size_t middle = low + (high - low) / 2;
        if (map->by_address[middle]->address <= address)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

uint32_t gfxd_section_before(const gfxd_symbol_map *map, uint32_t from, uint64_t address) {
    if (map->elf->header.type == GFXD_ET_REL)
        return from;
    const size_t count = gfxd_sections_up_to(map, address);
    return count ? (uint32_t)(map->by_address[count - 1] - map->elf->sections) : 0;
}

bool gfxd_is_left_to_linker(const gfxd_elf *elf, const gfxd_symbol *symbol) {
    enum { STV_HIDDEN = 2 };
    static const char *const names[] = {
        "__preinit_array_start", "__preinit_array_end",
        "__init_array_start",    "__init_array_end",
        "__fini_array_start",    "__fini_array_end",
        "__ehdr_start",          "__executable_start",
        "__dso_handle",          "_DYNAMIC",
        "_GLOBAL_OFFSET_TABLE_",
    };
    if (elf->header.type == GFXD_ET_REL || symbol->type != GFXD_STT_NOTYPE ||
        (symbol->other & 3) != STV_HIDDEN)
        return false;
    for (size_t i = 0; i < GFXD_COUNT(names); i++)
        if (gfxd_text_is(symbol->name, names[i]))
            return true;
    return false;
}
