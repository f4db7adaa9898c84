#include "listing/bounds.h"

#include "base/number.h"
#include "base/text.h"

#include <stdlib.h>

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

/* Each of these is in the file only if something uses it. _DYNAMIC is there in any case. */
static bool is_used_bound(const gfxd_elf *elf, const gfxd_symbol *symbol) {
    if (!symbol->section || symbol->type != GFXD_STT_NOTYPE || gfxd_text_is(symbol->name, "_DYNAMIC"))
        return false;
    return gfxd_is_left_to_linker(elf, symbol) || gfxd_text_starts(symbol->name, "__start_") ||
           gfxd_text_starts(symbol->name, "__stop_");
}

typedef struct {
    uint64_t address;
    size_t index; /* of a symbol or a link */
} item;

static int compare_items(const void *left, const void *right) {
    const item *a = left, *b = right;
    return a->address != b->address ? gfxd_compare(a->address, b->address) : gfxd_compare(a->index, b->index);
}

/* lld fills the GOT in the order of its symbols, which tells apart the entries that hold one address. */
bool gfxd_name_bounds_in_got(gfxd_elf *elf, gfxd_link *links, size_t count, gfxd_error *err) {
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
        if (links[i].type == GFXD_R_RELATIVE64 && !links[i].addend_in_place &&
            links[i].address - got->address < got->size)
            entries[entry_count++] = (item){links[i].to.value, i};
    qsort(bounds, bound_count, sizeof *bounds, compare_items);
    qsort(entries, entry_count, sizeof *entries, compare_items);
    for (size_t entry = 0, bound = 0; entry < entry_count; entry++) {
        while (bound < bound_count && bounds[bound].address < entries[entry].address)
            bound++;
        if (bound < bound_count && bounds[bound].address == entries[entry].address)
            links[entries[entry].index].to = (gfxd_pointer){&symbols.items[bounds[bound++].index]};
    }
    return true;
}
