#include "listing/links.h"

#include "base/number.h"
#include "base/text.h"
#include "listing/bounds.h"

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

static int compare_links(const void *left, const void *right) {
    const gfxd_link *a = left, *b = right;
    if (a->section != b->section)
        return gfxd_compare(a->section, b->section);
    return a->address != b->address ? gfxd_compare(a->address, b->address) : gfxd_compare(a->type, b->type);
}

gfxd_links gfxd_links_load(gfxd_elf *elf, const gfxd_places *places, gfxd_error *err) {
    gfxd_link *items = NULL;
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
                return (gfxd_links){places};
            const gfxd_pointer to = {r.symbol ? &symbols.items[r.symbol] : NULL, (uint64_t)r.addend,
                                     type && type->is_of_got_entry};
            items[count++] = (gfxd_link){applies_to, r.type,
                                         r.offset + (applies_to ? elf->sections[applies_to].address : 0), to,
                                         section->type == GFXD_SHT_REL};
        }
    }
    if (count) {
        qsort(items, count, sizeof *items, compare_links);
        gfxd_name_bounds_in_got(elf, items, count, err);
    }
    return (gfxd_links){places, items, count};
}

static size_t count_below(const gfxd_links *links, uint32_t section, uint64_t address) {
    const gfxd_link key = {section, .address = address};
    size_t low = 0, high = links->count;
    while (low < high) {
        const size_t middle = low + (high - low) / 2;
        if (compare_links(&links->items[middle], &key) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

gfxd_links gfxd_links_within(const gfxd_links *links, uint32_t section, uint64_t address, uint64_t size) {
    section = is_linked(links->places->elf) ? 0 : section;
    const size_t first = count_below(links, section, address),
                 end = count_below(links, section, address + size);
    return (gfxd_links){links->places, first < end ? links->items + first : NULL,
                        first < end ? end - first : 0};
}

bool gfxd_links_follow(const gfxd_links *links, gfxd_pointer *pointer) {
    if (pointer->is_got_entry) {
        pointer->is_got_entry = false;
        return !pointer->value;
    }
    if (pointer->symbol || !is_linked(links->places->elf))
        return false;
    const gfxd_links here = gfxd_links_within(links, 0, pointer->value, 1);
    if (!here.count || here.items->addend_in_place)
        return false;
    const gfxd_elf *elf = links->places->elf;
    const gfxd_section *section =
        &elf->sections[gfxd_places_section_before(links->places, 0, pointer->value)];
    *pointer = here.items->to;
    return gfxd_text_is(section->name, ".got"); /* a program can change any other */
}

static gfxd_location locate_in(const gfxd_places *places, uint32_t index, uint64_t address) {
    const gfxd_section *section = &places->elf->sections[index];
    gfxd_location location = {{"", 0}, .address = is_linked(places->elf) ? address : GFXD_UNKNOWN};
    const bool is_inside = index && address - section->address < section->size;
    if (!is_inside && is_linked(places->elf))
        return location;
    const gfxd_symbol *symbol = is_inside ? gfxd_symbol_around(gfxd_places_in(places, index), address) : NULL;
    location.name = symbol ? symbol->name : section->name;
    location.offset = address - (symbol ? symbol->value : section->address);
    location.section = index;
    location.symbol = symbol && symbol->type != GFXD_STT_SECTION ? symbol : NULL;
    return location;
}

gfxd_location gfxd_locate(const gfxd_links *links, uint32_t from, gfxd_pointer pointer) {
    const gfxd_places *places = links->places;
    gfxd_pointer kept = pointer;
    if (!pointer.symbol && gfxd_links_follow(links, &kept)) {
        gfxd_location entry =
            kept.symbol ? (gfxd_location){kept.symbol->name, kept.value, .symbol = kept.symbol}
                        : locate_in(places, gfxd_places_section_before(places, from, kept.value), kept.value);
        entry.address = pointer.value;
        entry.is_got_entry = true;
        return entry;
    }
    const gfxd_symbol *symbol = pointer.symbol;
    if (!symbol)
        return locate_in(places, gfxd_places_section_before(places, from, pointer.value), pointer.value);
    if (symbol->type == GFXD_STT_SECTION && symbol->section)
        return locate_in(places, symbol->section,
                         places->elf->sections[symbol->section].address + pointer.value);
    const bool is_placed = is_linked(places->elf) && symbol->section;
    return (gfxd_location){
        symbol->name,    pointer.value,        is_placed ? symbol->value + pointer.value : GFXD_UNKNOWN,
        symbol->section, pointer.is_got_entry, symbol};
}
