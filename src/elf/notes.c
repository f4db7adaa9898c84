#include "elf/elf.h"

#include <inttypes.h>

enum { NOTE_HEADER_SIZE = 12 };

typedef struct {
    gfxd_note *items;
    size_t count;
    gfxd_text rest;
    uint64_t bytes_left; /* keeps overlapping sections from multiplying the work */
} note_list;

/* The last note of a section may lack its padding. */
static void skip_padding(gfxd_reader *r, size_t alignment) {
    const size_t padding = (alignment - r->pos % alignment) % alignment;
    gfxd_read_bytes(r, padding < gfxd_reader_left(r) ? padding : gfxd_reader_left(r));
}

static bool read_note(const gfxd_elf_header *header, gfxd_reader *r, size_t alignment, gfxd_note *note) {
    const uint64_t start = gfxd_reader_offset(r);
    const size_t left = gfxd_reader_left(r);
    if (left < NOTE_HEADER_SIZE)
        return gfxd_fail(r->err, start, "a note's header ends after %zu of %d bytes", left, NOTE_HEADER_SIZE);
    const uint64_t owner_size = gfxd_elf_read(header, r, 4);
    const uint64_t data_size = gfxd_elf_read(header, r, 4);
    note->type = (uint32_t)gfxd_elf_read(header, r, 4);
    if (owner_size > gfxd_reader_left(r))
        return gfxd_fail(r->err, start, "a note's owner ends after %zu of %" PRIu64 " bytes",
                         gfxd_reader_left(r), owner_size);
    note->owner = gfxd_read_text(r, owner_size);
    note->owner_size = note->owner.size;
    note->owner.size = strnlen(note->owner.data, note->owner.size);
    skip_padding(r, alignment);
    if (data_size > gfxd_reader_left(r))
        return gfxd_fail(r->err, start, "a note ends after %zu of %" PRIu64 " bytes", gfxd_reader_left(r),
                         data_size);
    note->offset = gfxd_reader_offset(r);
    note->data = gfxd_read_text(r, data_size);
    skip_padding(r, alignment);
    return true;
}

/* Some of AMD's tools pad notes to 4 bytes in a section that says 8. */
static size_t padding_of(const gfxd_elf_header *header, gfxd_reader r, uint64_t stated_alignment) {
    if (stated_alignment != 8)
        return 4;
    r.err = &(gfxd_error){0};
    for (gfxd_note note; header->machine == GFXD_EM_AMDGPU && gfxd_reader_left(&r);)
        if (!read_note(header, &r, 8, &note))
            return 4;
    return 8;
}

static void add_notes(gfxd_elf *elf, gfxd_range range, uint64_t stated_alignment, note_list *list,
                      gfxd_error *err) {
    if (range.size > list->bytes_left) {
        gfxd_fail(err, range.offset, "the note sections overlap");
        return;
    }
    list->bytes_left -= range.size;
    gfxd_reader r = gfxd_range_load(range, &elf->arena, err);
    const size_t alignment = padding_of(&elf->header, r, stated_alignment);
    gfxd_note note = {0};
    while (gfxd_reader_left(&r)) {
        gfxd_reader start = r;
        if (!read_note(&elf->header, &r, alignment, &note)) {
            if (!list->rest.size)
                list->rest = gfxd_read_text(&start, gfxd_reader_left(&start));
            return;
        }
        gfxd_note *items = gfxd_arena_grow(&elf->arena, list->items, list->count, sizeof note, err);
        if (!items)
            return;
        list->items = items;
        items[list->count++] = note;
    }
}

gfxd_notes gfxd_elf_notes(gfxd_elf *elf, gfxd_error *err) {
    note_list list = {.bytes_left = elf->range.size};
    for (size_t i = 0; i < elf->section_count; i++) {
        const gfxd_section *section = &elf->sections[i];
        if (section->type == GFXD_SHT_NOTE)
            add_notes(elf, gfxd_elf_section_range(elf, section), section->alignment, &list, err);
    }
    for (size_t i = 0; i < elf->segment_count && !elf->section_count; i++) {
        const gfxd_segment *segment = &elf->segments[i];
        if (segment->type == GFXD_PT_NOTE)
            add_notes(elf, gfxd_range_clip(elf->range, segment->offset, segment->file_size),
                      segment->alignment, &list, err);
    }
    return (gfxd_notes){list.items, list.count, list.rest};
}

gfxd_notes gfxd_elf_notes_in(gfxd_elf *elf, gfxd_range range, uint64_t alignment, gfxd_error *err) {
    note_list list = {.bytes_left = range.size};
    add_notes(elf, range, alignment, &list, err);
    return (gfxd_notes){list.items, list.count, list.rest};
}
