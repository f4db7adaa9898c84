/* A segment with data after the section is split, and the longer table of segments goes into the freed room:
 *
 *     before    | data, section .................................. data |
 *     after     | data, section |  | table |       (no bytes)    | data |
 *
 * The table has a segment to itself because GNU strip keeps it only at the start of one. It is not at the
 * start of the last because Linux before 5.18 looks for it at the first segment's address plus its file
 * offset. */
#include "rewrite/segments.h"

#include <inttypes.h>

enum { TABLE_ALIGNMENT = 8 };

typedef struct {
    gfxd_elf_edit *edit;
    const gfxd_section *section; /* as in the input */
    size_t load;                 /* the index of its segment */
    bool is_program;
    bool has_own_table; /* the next segment is that of the table, from an earlier pruning */
    gfxd_segment rest;  /* of its segment; empty if the section is at the end */
} layout;

static bool holds(const gfxd_segment *s, const gfxd_section *section) {
    const uint64_t inside = section->address - s->address;
    return s->type == GFXD_PT_LOAD && section->address >= s->address &&
           inside == section->offset - s->offset && s->file_size <= s->memory_size &&
           inside <= s->file_size && section->size <= s->file_size - inside;
}

static bool find_load(layout *l) {
    const gfxd_elf *elf = l->edit->elf;
    const uint64_t place = elf->range.offset + l->section->offset;
    gfxd_error *err = l->edit->out->err;
    while (l->load < elf->segment_count && !holds(&elf->segments[l->load], l->section))
        l->load++;
    if (l->load == elf->segment_count)
        return gfxd_fail(err, place, "no segment loads its bundles (damaged file?)");
    if (elf->segment_count + GFXD_SPARE_SEGMENTS >= GFXD_PN_XNUM)
        return gfxd_fail(err, place, "it has too many segments to be given more");
    for (size_t i = 0; i < elf->segment_count; i++) {
        const gfxd_segment *s = &elf->segments[i];
        if (s->type == GFXD_PT_LOAD)
            gfxd_range_slice(elf->range, s->offset, s->file_size, "a segment", err);
        if (i != l->load && gfxd_overlap(s->offset, s->file_size, l->section->offset, l->section->size))
            gfxd_fail(err, place, "its bundles are also a part of segment %zu, which cannot be split", i);
    }
    return !gfxd_failed(err);
}

static bool is_inside(const gfxd_section *section, uint64_t start, uint64_t size) {
    return (section->flags & GFXD_SHF_ALLOC) && gfxd_overlap(section->address, section->size, start, size);
}

/* A part is writable or executable only if one of its sections is. */
static void narrow_flags(const gfxd_elf_edit *edit, gfxd_segment *part) {
    uint32_t needed = ~(uint32_t)(GFXD_PF_W | GFXD_PF_X);
    for (size_t i = 0; i < edit->elf->section_count; i++) {
        const gfxd_section *s = &edit->sections[i];
        if (is_inside(s, part->address, part->memory_size))
            needed |= (s->flags & GFXD_SHF_WRITE ? GFXD_PF_W : 0U) |
                      (s->flags & GFXD_SHF_EXECINSTR ? GFXD_PF_X : 0U);
    }
    part->flags &= needed;
}

/* The part of a segment from so many bytes on. */
static gfxd_segment part_from(gfxd_segment s, uint64_t skipped) {
    s.offset += skipped;
    s.address += skipped;
    s.physical_address += skipped;
    s.file_size -= skipped < s.file_size ? skipped : s.file_size;
    s.memory_size -= skipped;
    return s;
}

static void find_rest(layout *l) {
    const gfxd_elf *elf = l->edit->elf;
    const gfxd_segment *load = &elf->segments[l->load], *next = load + 1;
    l->rest = part_from(*load, l->section->address + l->section->size - load->address);
    uint64_t gap = UINT64_MAX; /* up to the first section in it */
    for (size_t i = 0; i < elf->section_count; i++) {
        const gfxd_section *s = &elf->sections[i];
        if (is_inside(s, l->rest.address, l->rest.memory_size) && s->address - l->rest.address < gap)
            gap = s->address - l->rest.address;
    }
    if (gap < l->rest.memory_size)
        l->rest = part_from(l->rest, gap);
    narrow_flags(l->edit, &l->rest);
    l->has_own_table = !l->rest.memory_size && l->load + 1 < elf->segment_count &&
                       next->type == GFXD_PT_LOAD && next->address == l->rest.address &&
                       next->offset >= l->rest.offset && next->offset == elf->header.segments_offset &&
                       next->file_size == elf->segment_count * GFXD_SEGMENT_ENTRY_SIZE;
}

/* Old kernels refuse a program whose segments share a page, and a shared page has only one set of rights. */
static uint64_t table_alignment(const layout *l) {
    const gfxd_elf *elf = l->edit->elf;
    const gfxd_segment *load = &elf->segments[l->load];
    if (!l->is_program && load->flags == GFXD_PF_R)
        return TABLE_ALIGNMENT;
    const bool has_one_page_size = elf->header.machine == GFXD_EM_X86_64;
    return has_one_page_size || load->alignment < GFXD_SMALLEST_PAGE
               ? GFXD_SMALLEST_PAGE
               : gfxd_common_alignment(load->alignment, 0);
}

/* The zeros that put a program's table as far into the file as it is into memory. */
static uint64_t table_lag(const layout *l) {
    const gfxd_segment *load = &l->edit->elf->segments[l->load], *first = l->edit->elf->segments;
    while (first->type != GFXD_PT_LOAD)
        first++;
    const uint64_t lag = (load->address - load->offset) - (first->address - first->offset);
    if (l->is_program && lag > INT64_MAX)
        gfxd_fail(l->edit->out->err, GFXD_NO_OFFSET,
                  "its segments are in another order in memory than in the file, so their table cannot move");
    return l->is_program ? lag : 0;
}

static void insert_segment(gfxd_elf_edit *edit, size_t index, gfxd_segment segment) {
    gfxd_segment *at = &edit->segments[index];
    memmove(at + 1, at, (edit->segment_count++ - index) * sizeof *at);
    *at = segment;
}

/* eu-strip writes zeros over all that no section covers. GNU strip moves a section away from the table, but
 * passes over one of this type. */
static void cover_table(gfxd_elf_edit *edit, const gfxd_segment *table) {
    const gfxd_elf *elf = edit->elf;
    const gfxd_section *earlier = gfxd_elf_section_of_type(elf, GFXD_SHT_SHLIB);
    gfxd_section *cover = earlier && earlier->offset == elf->header.segments_offset
                              ? &edit->sections[earlier - elf->sections]
                              : gfxd_edit_add_section(edit, ".program_headers");
    if (cover)
        *cover = (gfxd_section){.name_offset = cover->name_offset,
                                .type = GFXD_SHT_SHLIB,
                                .flags = GFXD_SHF_ALLOC,
                                .address = table->address,
                                .offset = table->offset,
                                .size = table->file_size,
                                .alignment = TABLE_ALIGNMENT};
}

/* The table follows the section in memory, and `content` in the file. */
static void add_table(const layout *l, uint64_t lag, gfxd_patchwork *content) {
    gfxd_elf_edit *edit = l->edit;
    gfxd_segment table = part_from(edit->segments[l->load], edit->segments[l->load].memory_size);
    table.flags = GFXD_PF_R;
    table.offset += lag;
    table.file_size = table.memory_size = edit->segment_count * GFXD_SEGMENT_ENTRY_SIZE;
    edit->segments[l->load + 1] = table;
    for (gfxd_segment *s = edit->segments; s < edit->segments + edit->segment_count; s++)
        if (s->type == GFXD_PT_PHDR)
            *s = (gfxd_segment){GFXD_PT_PHDR,           s->flags,        table.offset,    table.address,
                                table.physical_address, table.file_size, table.file_size, s->alignment};
    gfxd_add_zeros(content, lag);
    edit->segment_table = gfxd_add_room(content, table.file_size);
    edit->segments_offset = table.offset;
    cover_table(edit, &table);
}

/* Returns false, with nothing changed, if the file would be no smaller. */
static bool shrink(const layout *l, size_t index, gfxd_patchwork content) {
    gfxd_elf_edit *edit = l->edit;
    gfxd_segment *load = &edit->segments[l->load];
    const bool is_split = l->rest.memory_size, has_table = is_split || l->has_own_table;
    const uint64_t start = l->section->offset,
                   room = l->has_own_table ? load[1].offset + load[1].file_size - start : l->section->size,
                   padding =
                       has_table ? gfxd_padding(l->section->address + content.size, table_alignment(l)) : 0,
                   lag = has_table ? table_lag(l) : 0;
    const uint64_t count = edit->segment_count + (is_split ? GFXD_SPARE_SEGMENTS : 0);
    uint64_t step = gfxd_edit_step(edit, start + room);
    while (is_split && step <= room && (step < load->alignment || step < GFXD_SMALLEST_PAGE))
        step *= 2;
    if (padding > room || lag > room || step > room ||
        content.size + padding + lag + (has_table ? count * GFXD_SEGMENT_ENTRY_SIZE : 0) > room - step)
        return false;

    gfxd_add_zeros(&content, padding);
    edit->sections[index].size = content.size;
    load->file_size = load->memory_size = l->section->address + content.size - load->address;
    if (is_split) {
        narrow_flags(edit, load);
        insert_segment(edit, l->load + 1, l->rest);
        insert_segment(edit, l->load + 1, (gfxd_segment){0});
    }
    if (has_table)
        add_table(l, lag, &content);
    gfxd_edit_replace(edit, index, room, content);
    return true;
}

bool gfxd_shrink_loaded(gfxd_elf_edit *edit, size_t section, gfxd_patchwork content) {
    const gfxd_elf *elf = edit->elf;
    layout l = {edit, &elf->sections[section],
                .is_program = elf->header.type == GFXD_ET_EXEC || elf->header.entry};
    if (content.size > l.section->size)
        gfxd_fail(content.err, elf->range.offset + l.section->offset,
                  "its bundles would grow from %" PRIu64 " to %" PRIu64
                  " bytes, and a linked file has no room",
                  l.section->size, content.size);
    if (!find_load(&l))
        return false;
    find_rest(&l);
    if (shrink(&l, section, content))
        return true;
    gfxd_add_zeros(&content, l.section->size - content.size);
    gfxd_edit_replace(edit, section, l.section->size, content);
    return false;
}
