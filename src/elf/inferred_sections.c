/* Sections inferred from the segments, where the section table is stripped, cut off or damaged. */
#include "base/text.h"
#include "elf/dynamic.h"

enum { SYMBOL_SIZE = 24 };
enum { PT_FIRST_HSA_LOAD = 0x60000000, PT_LAST_HSA_LOAD = 0x60000003 }; /* in code objects v1 */

/* The sections that come before those of the segments. */
enum { DYNSYM = 1, DYNSTR, FIRST_OF_SEGMENTS };

static uint64_t dynamic_value(const gfxd_elf *elf, gfxd_reader dynamic, uint64_t wanted) {
    for (uint64_t tag; (tag = gfxd_elf_read_word(&elf->header, &dynamic)) != GFXD_DT_NULL;) {
        const uint64_t value = gfxd_elf_read_word(&elf->header, &dynamic);
        if (tag == wanted)
            return value;
    }
    return 0;
}

/* The symbol table states no size, so it reaches to the table that follows it. */
static uint64_t symbols_size(const gfxd_elf *elf, gfxd_reader dynamic, uint64_t start) {
    static const uint64_t neighbours[] = {GFXD_DT_HASH, GFXD_DT_GNU_HASH, GFXD_DT_STRTAB, GFXD_DT_VERSYM};
    uint64_t size = 0;
    for (size_t i = 0; i < GFXD_COUNT(neighbours); i++) {
        const uint64_t address = dynamic_value(elf, dynamic, neighbours[i]);
        if (address > start && (!size || address - start < size))
            size = address - start;
    }
    return size - size % SYMBOL_SIZE;
}

/* Gives the table its place, and returns whether all of it is in the file. */
static bool locate(const gfxd_elf *elf, gfxd_section *table) {
    const gfxd_section *holder = &elf->sections[gfxd_elf_section_at(elf, table->address)];
    table->offset = holder->offset + (table->address - holder->address);
    return holder->size && gfxd_range_holds(elf->range, table->offset, table->size);
}

static void add_symbols(gfxd_elf *elf, gfxd_section *sections, const gfxd_segment *segment) {
    gfxd_error cut = {0};
    const gfxd_reader dynamic =
        gfxd_range_load(gfxd_range_clip(elf->range, segment->offset, segment->file_size), &elf->arena, &cut);
    gfxd_section symbols = {GFXD_TEXT(".dynsym"), .type = GFXD_SHT_DYNSYM, .link = DYNSTR,
                            .address = dynamic_value(elf, dynamic, GFXD_DT_SYMTAB)};
    gfxd_section names = {GFXD_TEXT(".dynstr"), .type = GFXD_SHT_STRTAB,
                          .address = dynamic_value(elf, dynamic, GFXD_DT_STRTAB),
                          .size = dynamic_value(elf, dynamic, GFXD_DT_STRSZ)};
    symbols.size = symbols_size(elf, dynamic, symbols.address);
    if (symbols.size && names.size && locate(elf, &symbols) && locate(elf, &names)) {
        sections[DYNSYM] = symbols;
        sections[DYNSTR] = names;
    }
}

static gfxd_section section_of(const gfxd_segment *segment) {
    const bool is_code = segment->flags & GFXD_PF_X;
    gfxd_section section = {gfxd_text_of(is_code ? ".text" : ".rodata"), .type = GFXD_SHT_PROGBITS,
                            .flags = GFXD_SHF_ALLOC | (is_code ? GFXD_SHF_EXECINSTR : 0)};
    if (segment->type == GFXD_PT_NOTE)
        section = (gfxd_section){GFXD_TEXT(".note"), .type = GFXD_SHT_NOTE};
    section.address = segment->address;
    section.offset = segment->offset;
    section.size = segment->file_size;
    return section;
}

void gfxd_elf_infer_sections(gfxd_elf *elf, gfxd_error *err) {
    if (elf->section_count || !elf->segment_count)
        return;
    if (elf->segment_count > GFXD_MAX_INFERRED_SEGMENTS) {
        if (elf->header.type != GFXD_ET_CORE) /* of which only the notes are read */
            gfxd_fail(err, elf->range.offset,
                      "it has no sections, and code is found in up to %d segments, not %zu",
                      GFXD_MAX_INFERRED_SEGMENTS, elf->segment_count);
        return;
    }
    gfxd_section *sections =
        gfxd_arena_alloc(&elf->arena, FIRST_OF_SEGMENTS + elf->segment_count, sizeof *sections, err);
    if (!sections)
        return;
    elf->sections = sections;
    elf->sections_inferred = true;
    while (elf->section_count < FIRST_OF_SEGMENTS)
        sections[elf->section_count++] = (gfxd_section){GFXD_TEXT("")};
    const gfxd_segment *dynamic = NULL;
    for (const gfxd_segment *s = elf->segments; s < elf->segments + elf->segment_count; s++) {
        if (s->type == GFXD_PT_LOAD || s->type == GFXD_PT_NOTE ||
            (s->type >= PT_FIRST_HSA_LOAD && s->type <= PT_LAST_HSA_LOAD))
            sections[elf->section_count++] = section_of(s);
        else if (s->type == GFXD_PT_DYNAMIC)
            dynamic = s;
    }
    if (dynamic)
        add_symbols(elf, sections, dynamic);
    gfxd_arena_check(&elf->arena, err);
}
