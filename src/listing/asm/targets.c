#include "listing/asm/targets.h"

#include "base/number.h"
#include "base/text.h"
#include "listing/asm/names.h"
#include "listing/asm/sections.h"

#include <inttypes.h>
#include <stdlib.h>

/* How far outside a section an address may lie and still count as its own. Segments are a page apart. */
enum { REACH = 256 };

bool gfxd_asm_find_landmarks(gfxd_asm *source) {
    const gfxd_symbol_map *map = &source->program.symbols;
    gfxd_arena *arena = &source->elf->arena;
    source->kept = gfxd_arena_alloc(arena, map->loaded_count, sizeof *source->kept, source->err);
    if (!source->kept)
        return false;
    for (size_t i = 0; i < map->loaded_count; i++)
        if (gfxd_asm_keeps(map->by_address[i]) && map->by_address[i]->size)
            source->kept[source->kept_count++] = (uint32_t)(map->by_address[i] - source->elf->sections);
    for (size_t i = map->first[1];
         i < map->first[source->elf->section_count] && source->bound_count < GFXD_COUNT(source->bounds); i++)
        if (gfxd_is_left_to_linker(source->elf, &map->symbols[i]))
            source->bounds[source->bound_count++] = &map->symbols[i];
    return true;
}

static bool is_near(const gfxd_section *section, uint64_t address) {
    return address - (section->address - REACH) <= section->size + REACH + REACH;
}

/* For an address in none of the source's sections: the one that it ends, or the only one nearby; or else 0.
 */
static uint32_t section_beside(const gfxd_asm *source, uint64_t address) {
    const gfxd_section *sections = source->elf->sections;
    size_t low = 0, high = source->kept_count;
    while (low < high) {
        const size_t middle = low + (high - low) / 2;
        if (sections[source->kept[middle]].address <= address)
            low = middle + 1;
        else
            high = middle;
    }
    uint32_t before = low ? source->kept[low - 1] : 0,
             after = low < source->kept_count ? source->kept[low] : 0;
    if (before && address == sections[before].address + sections[before].size)
        return before;
    before = is_near(&sections[before], address) ? before : 0;
    after = is_near(&sections[after], address) ? after : 0;
    return before && after ? 0 : before | after;
}

/* _DYNAMIC is there whether it is used or not, so any other reading comes first. */
static const gfxd_symbol *bound_at(const gfxd_asm *source, uint64_t address, bool has_other_reading) {
    for (size_t i = 0; i < source->bound_count; i++)
        if (source->bounds[i]->value == address &&
            !(has_other_reading && gfxd_text_is(source->bounds[i]->name, "_DYNAMIC")))
            return source->bounds[i];
    return NULL;
}

/* Another object may stand in for such a symbol, so a linker will not work out a distance to it. */
static bool can_be_overridden(const gfxd_symbol *symbol) {
    return symbol->binding != GFXD_STB_LOCAL && !(symbol->other & 3);
}

/* An offset from a symbol will do in data, but not in code, which grows when it is edited. Nor can a GOT
 * entry have one. */
static gfxd_asm_target target_in(const gfxd_asm *source, uint32_t index, uint64_t address,
                                 bool is_got_entry) {
    const gfxd_section *section = &source->elf->sections[index];
    const uint64_t offset = address - section->address;
    const uint64_t inside = offset >> 63 ? 0 : offset < section->size ? offset : section->size;
    const gfxd_symbols symbols = gfxd_symbols_in_section(&source->program.symbols, index);
    const gfxd_symbol *symbol = gfxd_symbol_around(symbols, section->address + inside);
    if (!symbol && inside == section->size)
        symbol = gfxd_symbol_around(symbols, section->address + inside - 1);
    if (symbol && symbol->type != GFXD_STT_SECTION && !can_be_overridden(symbol)) {
        const bool is_rigid = !(section->flags & GFXD_SHF_EXECINSTR) || gfxd_is_data_symbol(symbol);
        if (symbol->value == section->address + inside ? !is_got_entry || offset == inside
                                                       : !is_got_entry && is_rigid)
            return (gfxd_asm_target){true, is_got_entry, symbol, .offset = address - symbol->value};
    }
    return (gfxd_asm_target){
        !is_got_entry || offset == inside, is_got_entry, NULL, {index, inside}, offset - inside};
}

static gfxd_asm_target target_at(const gfxd_asm *source, uint32_t from, uint64_t address, bool is_got_entry) {
    const uint32_t index = gfxd_section_before(&source->program.symbols, from, address);
    const gfxd_section *section = &source->elf->sections[index];
    const bool is_inside = index && address - section->address < section->size;
    if (index && gfxd_asm_keeps(section) && (is_inside || source->elf->header.type == GFXD_ET_REL))
        return target_in(source, index, address, is_got_entry);
    if (source->elf->header.type == GFXD_ET_REL || (is_inside && gfxd_text_is(section->name, ".got")))
        return (gfxd_asm_target){false};
    const uint32_t beside = section_beside(source, address);
    const gfxd_symbol *bound = bound_at(source, address, beside);
    if (bound)
        return (gfxd_asm_target){true, is_got_entry, bound};
    return beside ? target_in(source, beside, address, is_got_entry) : (gfxd_asm_target){false};
}

static gfxd_asm_target target_named(const gfxd_asm *source, uint32_t from, gfxd_pointer pointer,
                                    bool is_got_entry) {
    const gfxd_location at = gfxd_locate(&source->program.relocs, from, pointer);
    const bool is_in_source =
        at.section ? gfxd_asm_keeps(&source->elf->sections[at.section]) : at.symbol != NULL;
    return (gfxd_asm_target){
        (is_in_source || (at.symbol && gfxd_is_left_to_linker(source->elf, at.symbol))) &&
            !(is_got_entry && at.offset),
        is_got_entry,
        at.symbol,
        {at.section},
        at.offset};
}

gfxd_asm_target gfxd_asm_target_of(const gfxd_asm *source, uint32_t from, gfxd_pointer pointer) {
    gfxd_pointer held = pointer;
    const bool is_got_entry = !pointer.symbol && gfxd_relocs_follow(&source->program.relocs, &held);
    pointer = is_got_entry ? held : pointer;
    gfxd_asm_target target = pointer.symbol ? target_named(source, from, pointer, is_got_entry)
                                            : target_at(source, from, pointer.value, is_got_entry);
    /* That assembler puts the section in place of a symbol that it knows to be local. */
    if (is_got_entry && source->is_for_llvm_19)
        target.is_settled &= target.symbol && (target.symbol->binding != GFXD_STB_LOCAL ||
                                               gfxd_is_left_to_linker(source->elf, target.symbol));
    return target;
}

/* An assembler writes a local symbol as its section and an addend, which for a distance also has the bytes
 * from the program counter to the literal. */
gfxd_asm_target gfxd_asm_target_of_reloc(const gfxd_asm *source, const gfxd_reloc *reloc, uint64_t counter) {
    const gfxd_symbol *symbol = reloc->to.symbol;
    const gfxd_amdgpu_relocation *type = gfxd_amdgpu_relocation_of(reloc->type);
    if (!symbol || symbol->type != GFXD_STT_SECTION ||
        !gfxd_asm_keeps(&source->elf->sections[symbol->section]) || !type || type->is_of_got_entry ||
        reloc->addend_in_place || (type->is_relative && !counter))
        return gfxd_asm_target_of(source, reloc->section, reloc->to);
    const uint64_t lead = type->is_relative && reloc->type != GFXD_R_REL16 ? reloc->address - counter : 0;
    gfxd_asm_target target =
        target_in(source, symbol->section,
                  source->elf->sections[symbol->section].address + reloc->to.value - lead, false);
    target.offset += lead;
    return target;
}

void gfxd_asm_need_mark(gfxd_asm *source, gfxd_asm_target target) {
    if (!target.is_settled || target.symbol || !target.mark.offset)
        return;
    gfxd_asm_mark *marks =
        gfxd_arena_grow(&source->elf->arena, source->marks, source->mark_count, sizeof *marks, source->err);
    if (!marks)
        return;
    marks[source->mark_count++] = target.mark;
    source->marks = marks;
}

static int compare_marks(const void *left, const void *right) {
    const gfxd_asm_mark *a = left, *b = right;
    return a->section != b->section ? gfxd_compare(a->section, b->section)
                                    : gfxd_compare(a->offset, b->offset);
}

/* Of marks at one address, only the first is written. */
static int compare_kernels_first(const void *left, const void *right) {
    const gfxd_asm_mark *a = left, *b = right;
    const int order = compare_marks(a, b);
    return order ? order : b->starts_kernel - a->starts_kernel;
}

void gfxd_asm_sort_marks(gfxd_asm *source) {
    if (source->mark_count)
        qsort(source->marks, source->mark_count, sizeof *source->marks, compare_kernels_first);
}

static void write_mark(gfxd_out *out, gfxd_asm_mark mark) {
    gfxd_out_format(out, ".Lsection%" PRIu32, mark.section);
    if (mark.offset)
        gfxd_out_format(out, "_%" PRIx64, mark.offset);
}

void gfxd_asm_define_marks(gfxd_asm *source, uint32_t section, uint64_t address, uint64_t size) {
    const uint64_t here = address - source->elf->sections[section].address;
    const gfxd_asm_mark end = {section, here + size};
    for (; source->next_mark < source->mark_count; source->next_mark++) {
        const gfxd_asm_mark *mark = &source->marks[source->next_mark];
        if (compare_marks(mark, &end) >= 0)
            return;
        if (source->next_mark && compare_marks(mark, mark - 1) == 0)
            continue;
        if (mark->starts_kernel && mark->offset == here)
            gfxd_out_format(source->out, "\t.p2align %d\n", GFXD_ASM_KERNEL_ALIGNMENT_LOG);
        gfxd_out_string(source->out, mark->offset == here ? "" : "\t.set ");
        write_mark(source->out, *mark);
        if (mark->offset == here)
            gfxd_out_string(source->out, ":\n");
        else
            gfxd_out_format(source->out, ", .%+" PRId64 "\n", (int64_t)(mark->offset - here));
    }
}

void gfxd_asm_write_target(const gfxd_asm *source, gfxd_asm_target target, uint64_t addend) {
    if (target.symbol)
        gfxd_asm_write_name(source, target.symbol);
    else
        write_mark(source->out, target.mark);
    if (target.offset + addend)
        gfxd_out_format(source->out, "%+" PRId64, (int64_t)(target.offset + addend));
}

void gfxd_asm_note_unrelocated(gfxd_asm *source, const char *why) {
    source->unrelocated++;
    gfxd_out_format(source->out, "\t; Not relocated: %s.\n", why);
}
