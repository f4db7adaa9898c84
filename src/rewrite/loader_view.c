#include "rewrite/loader_view.h"

#include "elf/dynamic_tags.h"

#include <inttypes.h>
#include <stdlib.h>

#define WRONG "the copy would not load as the input does: "

enum { PROGRAM_HEADER_SIZE = 56, SECTION_HEADER_SIZE = 64, PAGE = 4096, CHUNK = 32 << 10 };

typedef struct {
    const gfxd_elf *old;
    const gfxd_piece_table *copy;
    const gfxd_expectation *expectations; /* by offset */
    size_t expectation_count;
    size_t move_count;      /* all that move or vacate are among the first so many */
    gfxd_elf_header header; /* this and the segments are the copy's */
    gfxd_segment *segments;
    size_t segment_count;
    gfxd_error *err;
} view;

static gfxd_reader read_copy(const view *v, uint64_t offset, uint8_t *buffer, size_t size) {
    const bool is_there = gfxd_piece_table_read(v->copy, offset, buffer, size, v->err);
    return (gfxd_reader){buffer, is_there ? size : 0, 0, offset, v->err};
}

static bool read_headers(view *v, gfxd_arena *arena) {
    uint8_t buffer[GFXD_ELF_HEADER_MAX];
    gfxd_reader r = read_copy(v, 0, buffer, sizeof buffer);
    if (!gfxd_elf_read_header(&r, &v->header))
        return false;
    v->segments = gfxd_arena_alloc(arena, v->header.segment_count, sizeof *v->segments, v->err);
    while (v->segments && v->segment_count < v->header.segment_count && !gfxd_failed(v->err)) {
        r = read_copy(v, v->header.segments_offset + v->segment_count * PROGRAM_HEADER_SIZE, buffer,
                      PROGRAM_HEADER_SIZE);
        gfxd_segment *s = &v->segments[v->segment_count++];
        s->type = (uint32_t)gfxd_read_le(&r, 4);
        s->flags = (uint32_t)gfxd_read_le(&r, 4);
        uint64_t *const words[] = {&s->offset,    &s->address,     &s->physical_address,
                                   &s->file_size, &s->memory_size, &s->alignment};
        for (size_t i = 0; i < GFXD_COUNT(words); i++)
            *words[i] = gfxd_read_le(&r, 8);
    }
    return v->segments && !gfxd_failed(v->err);
}

/* The one that gives the address its byte: a later mapping replaces an earlier. */
static const gfxd_segment *load_at(const gfxd_segment *segments, size_t count, uint64_t address) {
    while (count--)
        if (segments[count].type == GFXD_PT_LOAD &&
            address - segments[count].address < segments[count].memory_size)
            return &segments[count];
    return NULL;
}

/* Whether the file's bytes at `offset` are those that are loaded at `address`. */
static bool maps(const gfxd_segment *segments, size_t count, uint64_t offset, uint64_t address) {
    const gfxd_segment *load = load_at(segments, count, address);
    return load && address - load->address < load->file_size &&
           offset - load->offset == address - load->address;
}

static const char *load_fault(const gfxd_segment *s, const gfxd_segment *before, uint64_t file_size) {
    if (s->file_size > s->memory_size || s->file_size > file_size ||
        (s->file_size && s->offset > file_size - s->file_size))
        return "a segment runs past the end of the file";
    if ((s->address - s->offset) % PAGE || (s->alignment > PAGE && (s->address - s->offset) % s->alignment))
        return "a segment's offset does not fit its address";
    if (before && s->address < before->address + before->memory_size)
        return "segments overlap, or are out of order";
    if (before && s->address / PAGE == (before->address + before->memory_size - 1) / PAGE &&
        s->address - s->offset != before->address - before->offset)
        return "segments with different bytes share a page";
    return NULL;
}

static const char *first_load_fault(const gfxd_segment *segments, size_t count, uint64_t file_size) {
    const gfxd_segment *before = NULL;
    for (const gfxd_segment *s = segments; s < segments + count; s++) {
        if (s->type != GFXD_PT_LOAD)
            continue;
        const char *fault = load_fault(s, before, file_size);
        if (fault)
            return fault;
        before = s;
    }
    return NULL;
}

/* Linux before 5.18 takes a program's table to be as far into memory as it is into the file. */
static bool has_table_at_its_offset(const gfxd_segment *segments, size_t count, uint64_t offset) {
    for (const gfxd_segment *s = segments; s < segments + count; s++)
        if (s->type == GFXD_PT_LOAD)
            return maps(segments, count, offset, s->address - s->offset + offset);
    return false;
}

static void check_headers(const view *v) {
    const gfxd_elf *old = v->old;
    /* What was wrong before, and yet loads somewhere, is not held against the copy. */
    const char *fault = first_load_fault(v->segments, v->segment_count, v->copy->size);
    if (fault && fault != first_load_fault(old->segments, old->segment_count, old->range.size))
        gfxd_fail(v->err, GFXD_NO_OFFSET, WRONG "%s", fault);
    if (has_table_at_its_offset(old->segments, old->segment_count, old->header.segments_offset) &&
        !has_table_at_its_offset(v->segments, v->segment_count, v->header.segments_offset))
        gfxd_fail(v->err, GFXD_NO_OFFSET, WRONG "the kernel would not find its program headers");
}

/* The expectation of that kind, moved or vacated, that covers the offset, or NULL. */
static const gfxd_expectation *expectation_at(const view *v, gfxd_expectation_kind kind, uint64_t offset) {
    for (const gfxd_expectation *i = v->expectations; i < v->expectations + v->move_count; i++)
        if (i->kind == kind && offset - i->offset < i->size)
            return i;
    return NULL;
}

static uint64_t new_address(const view *v, uint64_t offset, uint64_t address) {
    const gfxd_expectation *move = expectation_at(v, GFXD_MOVED, offset);
    return move ? move->new_address + (offset - move->offset) : address;
}

static bool is_within(uint64_t offset, uint64_t start, uint64_t size) {
    return offset - start < size;
}

/* Whether the byte says where the headers' tables are, or is in one of them. */
static bool is_layout(const gfxd_elf *elf, uint64_t offset) {
    enum { TABLE_OFFSETS_AT = 32, SEGMENT_COUNT_AT = 56, SECTION_COUNTS_AT = 60 };
    return is_within(offset, TABLE_OFFSETS_AT, 16) || is_within(offset, SEGMENT_COUNT_AT, 2) ||
           is_within(offset, SECTION_COUNTS_AT, 4) ||
           is_within(offset, elf->header.segments_offset, elf->segment_count * PROGRAM_HEADER_SIZE) ||
           is_within(offset, elf->header.sections_offset, elf->section_count * SECTION_HEADER_SIZE);
}

static bool is_overwritten(const view *v, uint64_t offset) {
    return expectation_at(v, GFXD_VACATED, offset) && !expectation_at(v, GFXD_MOVED, offset) &&
           !is_layout(v->old, offset);
}

static bool is_counterpart(const view *v, const gfxd_segment *old, const gfxd_segment *s) {
    if (s->type != old->type || s->flags != old->flags)
        return false;
    if (s->type == GFXD_PT_PHDR)
        return s->offset == v->header.segments_offset &&
               maps(v->segments, v->segment_count, s->offset, s->address);
    if (s->file_size != old->file_size || s->memory_size != old->memory_size)
        return false;
    if (!old->file_size || !maps(v->old->segments, v->old->segment_count, old->offset, old->address))
        return s->address == old->address;
    return !is_overwritten(v, old->offset) && s->address == new_address(v, old->offset, old->address) &&
           maps(v->segments, v->segment_count, s->offset, s->address);
}

/* Notes, the dynamic table, unwind tables and the like. */
static void check_other_segments(const view *v) {
    const gfxd_segment *s = v->segments, *end = s + v->segment_count;
    for (size_t i = 0; i < v->old->segment_count; i++) {
        const gfxd_segment *old = &v->old->segments[i];
        if (old->type == GFXD_PT_LOAD)
            continue;
        while (s < end && s->type == GFXD_PT_LOAD)
            s++;
        if (s == end || !is_counterpart(v, old, s)) {
            gfxd_fail(v->err, GFXD_NO_OFFSET, WRONG "segment %zu would describe other bytes", i);
            return;
        }
        s++;
    }
}

static void check_section(const view *v, const gfxd_section *section) {
    const bool has_bytes = section->type != GFXD_SHT_NOBITS;
    const uint64_t address = has_bytes ? new_address(v, section->offset, section->address) : section->address;
    const gfxd_segment *old = load_at(v->old->segments, v->old->segment_count, section->address),
                       *now = load_at(v->segments, v->segment_count, address);
    if (!old || !section->size || !(section->flags & GFXD_SHF_ALLOC) ||
        (!has_bytes && (section->flags & GFXD_SHF_TLS)))
        return;
    if (has_bytes && is_overwritten(v, section->offset))
        gfxd_fail(v->err, v->old->range.offset + section->offset, WRONG "section %.48s would be overwritten",
                  section->name.data);
    const uint32_t needed = old->flags & (GFXD_PF_R | (section->flags & GFXD_SHF_WRITE ? GFXD_PF_W : 0U) |
                                          (section->flags & GFXD_SHF_EXECINSTR ? GFXD_PF_X : 0U));
    if (!now || (needed & ~now->flags) || (address == section->address && (now->flags & ~old->flags)))
        gfxd_fail(v->err, v->old->range.offset + section->offset,
                  WRONG "section %.48s would have other access rights", section->name.data);
}

static void compare_bytes(const view *v, uint64_t offset, uint64_t end, uint64_t address) {
    uint8_t old_buffer[CHUNK], new_buffer[CHUNK];
    while (offset < end && !gfxd_failed(v->err)) {
        const gfxd_segment *load = load_at(v->segments, v->segment_count, address);
        const uint64_t inside = load ? address - load->address : 0;
        if (!load || inside >= load->file_size) {
            gfxd_fail(v->err, v->old->range.offset + offset,
                      WRONG "address 0x%" PRIx64 " would not be loaded", address);
            return;
        }
        const uint64_t left =
            end - offset < load->file_size - inside ? end - offset : load->file_size - inside;
        const size_t size = left < CHUNK ? (size_t)left : CHUNK;
        const gfxd_reader old = gfxd_range_read(
                              gfxd_range_slice(v->old->range, offset, size, "a segment", v->err), old_buffer,
                              v->err),
                          now = read_copy(v, load->offset + inside, new_buffer, size);
        const bool differs = !gfxd_failed(v->err) && memcmp(old.data, now.data, size) != 0;
        for (size_t i = 0; differs && i < size && !gfxd_failed(v->err); i++)
            if (old.data[i] != now.data[i] && !is_layout(v->old, offset + i))
                gfxd_fail(v->err, old.origin + i, WRONG "the byte at address 0x%" PRIx64 " would differ",
                          address + i);
        offset += size;
        address += size;
    }
}

/* The part must be at `address`, except for replaced bytes and, if it `stays`, moved or vacated ones. */
static void compare_part(const view *v, uint64_t offset, uint64_t size, uint64_t address, bool stays) {
    const uint64_t end = offset + size, distance = address - offset;
    for (const gfxd_expectation *i = v->expectations;
         i < v->expectations + v->expectation_count && i->offset < end; i++) {
        if (i->kind != GFXD_REPLACED && !stays)
            continue;
        compare_bytes(v, offset, i->offset, offset + distance);
        offset = i->offset + i->size > offset ? i->offset + i->size : offset;
    }
    compare_bytes(v, offset, end, offset + distance);
}

static void compare_segment(const view *v, const gfxd_segment *old) {
    compare_part(v, old->offset, old->file_size, old->address, true);
    if (old->memory_size <= old->file_size)
        return;
    const uint64_t zeros = old->address + old->file_size, end = old->address + old->memory_size;
    const gfxd_segment *now = load_at(v->segments, v->segment_count, end - 1);
    if (!now || now->address + now->file_size > (zeros > now->address ? zeros : now->address))
        gfxd_fail(v->err, GFXD_NO_OFFSET, WRONG "the zeros at address 0x%" PRIx64 " would be lost", zeros);
}

/* Each entry must be the same, or follow what it pointed at. */
static void check_dynamic_table(const view *v, const gfxd_segment *dynamic) {
    enum { ENTRY_SIZE = 16 };
    const uint64_t address = new_address(v, dynamic->offset, dynamic->address);
    const gfxd_segment *load = load_at(v->segments, v->segment_count, address);
    for (uint64_t at = 0; load && at + ENTRY_SIZE <= dynamic->file_size && !gfxd_failed(v->err);
         at += ENTRY_SIZE) {
        uint8_t old_buffer[ENTRY_SIZE], new_buffer[ENTRY_SIZE];
        gfxd_reader old = gfxd_range_head(gfxd_range_from(v->old->range, dynamic->offset + at), old_buffer,
                                          ENTRY_SIZE, v->err),
                    now = read_copy(v, load->offset + (address - load->address) + at, new_buffer, ENTRY_SIZE);
        const uint64_t tag = gfxd_read_le(&old, 8), value = gfxd_read_le(&old, 8);
        const gfxd_dynamic_tag *known = gfxd_dynamic_tag_of(v->header.machine, tag);
        const bool is_address = known && known->value == GFXD_VALUE_ADDRESS;
        const gfxd_segment *home =
            is_address ? load_at(v->old->segments, v->old->segment_count, value) : NULL;
        const uint64_t expected =
            home ? new_address(v, home->offset + (value - home->address), value) : value;
        if (gfxd_read_le(&now, 8) != tag || gfxd_read_le(&now, 8) != expected)
            gfxd_fail(v->err, old.origin, WRONG "dynamic entry 0x%" PRIx64 " would lead elsewhere", tag);
    }
}

static int compare_expectations(const void *a, const void *b) {
    return gfxd_compare(((const gfxd_expectation *)a)->offset, ((const gfxd_expectation *)b)->offset);
}

bool gfxd_compare_loaded(const gfxd_elf *original, const gfxd_piece_table *copy,
                         gfxd_expectation *expectations, size_t expectation_count, gfxd_error *err) {
    static const gfxd_expectation none;
    if (expectation_count)
        qsort(expectations, expectation_count, sizeof *expectations, compare_expectations);
    view v = {original, copy, expectation_count ? expectations : &none, expectation_count, .err = err};
    for (size_t i = 0; i < expectation_count; i++)
        v.move_count = expectations[i].kind == GFXD_REPLACED ? v.move_count : i + 1;
    gfxd_arena arena = {0};
    if (original->segment_count && read_headers(&v, &arena)) {
        check_headers(&v);
        check_other_segments(&v);
        for (size_t i = 0; i < original->section_count; i++)
            check_section(&v, &original->sections[i]);
        for (const gfxd_segment *s = original->segments; s < original->segments + original->segment_count;
             s++)
            if (s->type == GFXD_PT_LOAD)
                compare_segment(&v, s);
            else if (s->type == GFXD_PT_DYNAMIC)
                check_dynamic_table(&v, s);
        for (size_t i = 0; i < expectation_count; i++)
            if (expectations[i].kind == GFXD_MOVED)
                compare_part(&v, expectations[i].offset, expectations[i].size, expectations[i].new_address,
                             false);
    }
    gfxd_arena_free(&arena);
    return !gfxd_failed(err);
}
