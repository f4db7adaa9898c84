#include "program/relocations.h"

#include "base/number.h"
#include "base/text.h"

#include <gfxdump/gfxdump.h>
#include <inttypes.h>
#include <stdlib.h>

static bool is_linked(const gfxd_elf *elf) {
    return elf->header.type != GFXD_ET_REL;
}

static bool is_wanted(const gfxd_elf *elf, const gfxd_section *section) {
    if (section->type != GFXD_SHT_RELA && section->type != GFXD_SHT_REL)
        return false;
    if (is_linked(elf))
        return section->flags & GFXD_SHF_ALLOC;
    return section->info < elf->section_count && gfxd_is_loaded(&elf->sections[section->info]);
}

static int compare_relocs(const void *left, const void *right) {
    const gfxd_reloc *a = left, *b = right;
    if (a->section != b->section)
        return gfxd_compare(a->section, b->section);
    return a->address != b->address ? gfxd_compare(a->address, b->address) : gfxd_compare(a->type, b->type);
}

/* Each of these is in the file only if something uses it. _DYNAMIC is there in any case. */
static bool is_used_bound(const gfxd_elf *elf, const gfxd_symbol *symbol) {
    if (!symbol->section || symbol->type != GFXD_STT_NOTYPE || gfxd_text_is(symbol->name, "_DYNAMIC"))
        return false;
    return gfxd_is_left_to_linker(elf, symbol) || gfxd_text_starts(symbol->name, "__start_") ||
           gfxd_text_starts(symbol->name, "__stop_");
}

typedef struct {
    uint64_t address;
    size_t index; /* of a symbol or a relocation */
} item;

static int compare_items(const void *left, const void *right) {
    const item *a = left, *b = right;
    return a->address != b->address ? gfxd_compare(a->address, b->address) : gfxd_compare(a->index, b->index);
}

/* A GOT entry for a hidden symbol holds a bare address, and the end of one section is often the start of the
 * next. lld fills the GOT in the order of its symbols, which tells apart the entries that hold one address.
 */
static bool name_bounds_in_got(gfxd_elf *elf, gfxd_reloc *relocs, size_t count, gfxd_error *err) {
    const gfxd_section *got = gfxd_elf_section_named(elf, ".got");
    if (!got || elf->header.type == GFXD_ET_REL)
        return true;
    const gfxd_symbols symbols = gfxd_elf_symbols(elf, err);
    item *bounds = gfxd_arena_alloc(&elf->arena, symbols.count, sizeof *bounds, err);
    item *entries = gfxd_arena_alloc(&elf->arena, count, sizeof *entries, err);
    if (!bounds || !entries)
        return false;
    size_t bound_count = 0, entry_count = 0;
    for (size_t i = 0; i < symbols.count; i++)
        if (is_used_bound(elf, &symbols.items[i]))
            bounds[bound_count++] = (item){symbols.items[i].value, i};
    for (size_t i = 0; i < count; i++)
        if (relocs[i].type == GFXD_R_RELATIVE64 && !relocs[i].addend_in_place &&
            relocs[i].address - got->address < got->size)
            entries[entry_count++] = (item){relocs[i].to.value, i};
    qsort(bounds, bound_count, sizeof *bounds, compare_items);
    qsort(entries, entry_count, sizeof *entries, compare_items);
    for (size_t entry = 0, bound = 0; entry < entry_count; entry++) {
        while (bound < bound_count && bounds[bound].address < entries[entry].address)
            bound++;
        if (bound < bound_count && bounds[bound].address == entries[entry].address)
            relocs[entries[entry].index].to = (gfxd_pointer){&symbols.items[bounds[bound++].index]};
    }
    return true;
}

gfxd_relocs gfxd_relocs_load(gfxd_elf *elf, const gfxd_symbol_map *map, gfxd_error *err) {
    gfxd_reloc *items = NULL;
    size_t count = 0;
    for (const gfxd_section *section = elf->sections; section < elf->sections + elf->section_count;
         section++) {
        if (!is_wanted(elf, section))
            continue;
        const gfxd_relocations relocations = gfxd_elf_relocations(elf, section, err);
        const gfxd_symbols symbols = gfxd_elf_symbols_in(elf, section->link, err);
        const uint32_t applies_to = is_linked(elf) ? 0 : section->info;
        for (size_t i = 0; i < relocations.count; i++) {
            const gfxd_relocation r = relocations.items[i];
            const gfxd_amdgpu_relocation *type = gfxd_amdgpu_relocation_of(r.type);
            if (r.symbol && r.symbol >= symbols.count) {
                gfxd_fail(err, elf->range.offset + section->offset,
                          "relocation %zu of %.48s is against symbol %" PRIu32 " of only %zu", i,
                          section->name.data, r.symbol, symbols.count);
                continue;
            }
            items = gfxd_arena_grow(&elf->arena, items, count, sizeof *items, err);
            if (!items)
                return (gfxd_relocs){map};
            const gfxd_pointer to = {r.symbol ? &symbols.items[r.symbol] : NULL, (uint64_t)r.addend,
                                     type && type->is_of_got_entry};
            items[count++] = (gfxd_reloc){applies_to, r.type,
                                          r.offset + (applies_to ? elf->sections[applies_to].address : 0), to,
                                          section->type == GFXD_SHT_REL};
        }
    }
    if (count) {
        qsort(items, count, sizeof *items, compare_relocs);
        name_bounds_in_got(elf, items, count, err);
    }
    return (gfxd_relocs){map, items, count};
}

static size_t count_below(const gfxd_relocs *relocs, uint32_t section, uint64_t address) {
    const gfxd_reloc key = {section, .address = address};
    size_t low = 0, high = relocs->count;
    while (low < high) {
        const size_t middle = low + (high - low) / 2;
        if (compare_relocs(&relocs->items[middle], &key) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

gfxd_relocs gfxd_relocs_within(const gfxd_relocs *relocs, uint32_t section, uint64_t address, uint64_t size) {
    section = is_linked(relocs->map->elf) ? 0 : section;
    const size_t first = count_below(relocs, section, address),
                 end = count_below(relocs, section, address + size);
    return (gfxd_relocs){relocs->map, first < end ? relocs->items + first : NULL,
                         first < end ? end - first : 0};
}

bool gfxd_relocs_follow(const gfxd_relocs *relocs, gfxd_pointer *pointer) {
    if (pointer->is_got_entry) {
        pointer->is_got_entry = false;
        return !pointer->value;
    }
    if (pointer->symbol || !is_linked(relocs->map->elf))
        return false;
    const gfxd_relocs here = gfxd_relocs_within(relocs, 0, pointer->value, 1);
    if (!here.count || here.items->addend_in_place)
        return false;
    const gfxd_elf *elf = relocs->map->elf;
    const gfxd_section *section = &elf->sections[gfxd_section_before(relocs->map, 0, pointer->value)];
    *pointer = here.items->to;
    return gfxd_text_is(section->name, ".got"); /* a program can change any other */
}

static gfxd_location locate_in(const gfxd_symbol_map *map, uint32_t index, uint64_t address) {
    const gfxd_section *section = &map->elf->sections[index];
    gfxd_location location = {{"", 0}, .address = is_linked(map->elf) ? address : GFXD_UNKNOWN};
    const bool is_inside = index && address - section->address < section->size;
    if (!is_inside && is_linked(map->elf))
        return location;
    const gfxd_symbol *symbol =
        is_inside ? gfxd_symbol_around(gfxd_symbols_in_section(map, index), address) : NULL;
    location.name = symbol ? symbol->name : section->name;
    location.offset = address - (symbol ? symbol->value : section->address);
    location.section = index;
    location.symbol = symbol && symbol->type != GFXD_STT_SECTION ? symbol : NULL;
    return location;
}

gfxd_location gfxd_locate(const gfxd_relocs *relocs, uint32_t from, gfxd_pointer pointer) {
    const gfxd_symbol_map *map = relocs->map;
    gfxd_pointer kept = pointer;
    if (!pointer.symbol && gfxd_relocs_follow(relocs, &kept)) {
        gfxd_location entry = kept.symbol
                                  ? (gfxd_location){kept.symbol->name, kept.value, .symbol = kept.symbol}
                                  : locate_in(map, gfxd_section_before(map, from, kept.value), kept.value);
        entry.address = pointer.value;
        entry.is_got_entry = true;
        return entry;
    }
    const gfxd_symbol *symbol = pointer.symbol;
    if (!symbol)
        return locate_in(map, gfxd_section_before(map, from, pointer.value), pointer.value);
    if (symbol->type == GFXD_STT_SECTION && symbol->section)
        return locate_in(map, symbol->section, map->elf->sections[symbol->section].address + pointer.value);
    const bool is_placed = is_linked(map->elf) && symbol->section;
    return (gfxd_location){
        symbol->name,    pointer.value,        is_placed ? symbol->value + pointer.value : GFXD_UNKNOWN,
        symbol->section, pointer.is_got_entry, symbol};
}
