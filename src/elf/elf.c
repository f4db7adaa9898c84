#include "elf/elf.h"

#include "base/text.h"

#include <inttypes.h>
#include <stdio.h>

static size_t section_entry_size(const gfxd_elf_header *header) {
    return header->is_64_bit ? 64 : 40;
}

static size_t segment_entry_size(const gfxd_elf_header *header) {
    return header->is_64_bit ? 56 : 32;
}

bool gfxd_elf_read_header(gfxd_reader *r, gfxd_elf_header *header) {
    const uint64_t start = gfxd_reader_offset(r);
    const size_t available = gfxd_reader_left(r);
    const uint8_t *ident = available >= GFXD_ELF_IDENT_SIZE ? gfxd_read_bytes(r, GFXD_ELF_IDENT_SIZE) : NULL;
    *header = (gfxd_elf_header){0};
    if (!ident || available < (ident[4] == 1 ? 52 : GFXD_ELF_HEADER_MAX))
        return gfxd_fail(r->err, start, "the ELF header ends after %zu bytes (truncated file?)", available);
    if (memcmp(ident, GFXD_ELF_MAGIC, 4) != 0)
        return gfxd_fail(r->err, start, "not an ELF file");
    if (ident[4] != 1 && ident[4] != 2)
        return gfxd_fail(r->err, start + 4, "ELF class %u is neither 32-bit nor 64-bit", ident[4]);
    if (ident[5] != 1 && ident[5] != 2)
        return gfxd_fail(r->err, start + 5, "ELF byte order %u is neither little nor big", ident[5]);
    memcpy(header->ident, ident, sizeof header->ident);
    header->is_64_bit = ident[4] == 2;
    header->big_endian = ident[5] == 2;
    header->osabi = ident[7];
    header->abi_version = ident[8];
    header->type = (uint16_t)gfxd_elf_read(header, r, 2);
    header->machine = (uint16_t)gfxd_elf_read(header, r, 2);
    header->version = (uint32_t)gfxd_elf_read(header, r, 4);
    header->entry = gfxd_elf_read_word(header, r);
    header->segments_offset = gfxd_elf_read_word(header, r);
    header->sections_offset = gfxd_elf_read_word(header, r);
    header->flags = (uint32_t)gfxd_elf_read(header, r, 4);
    header->size = (uint16_t)gfxd_elf_read(header, r, 2);
    header->segment_entry_size = (uint16_t)gfxd_elf_read(header, r, 2);
    header->segment_count = (uint16_t)gfxd_elf_read(header, r, 2);
    header->section_entry_size = (uint16_t)gfxd_elf_read(header, r, 2);
    header->section_count = (uint16_t)gfxd_elf_read(header, r, 2);
    header->names_section = (uint16_t)gfxd_elf_read(header, r, 2);
    return true;
}

unsigned gfxd_elf_code_object_version(const gfxd_elf_header *header) {
    return header->osabi == GFXD_OSABI_HSA ? header->abi_version + 2U : 0;
}

static gfxd_range section_table(const gfxd_elf_header *header, gfxd_range range, uint64_t count,
                                gfxd_error *err) {
    const uint64_t size = count > UINT32_MAX ? UINT64_MAX : count * section_entry_size(header);
    return gfxd_range_slice(range, header->sections_offset, size, "the section table", err);
}

static gfxd_range segment_table(const gfxd_elf_header *header, gfxd_range range, uint64_t count,
                                gfxd_error *err) {
    return gfxd_range_slice(range, header->segments_offset, count * segment_entry_size(header),
                            "the segment table", err);
}

bool gfxd_elf_check_tables(const gfxd_elf_header *header, gfxd_range range, gfxd_error *err) {
    gfxd_error cause = {0};
    if (header->sections_offset)
        section_table(header, range, header->section_count ? header->section_count : 1, &cause);
    if (header->segment_count != GFXD_PN_XNUM)
        segment_table(header, range, header->segment_count, &cause);
    return gfxd_pass_on(err, &cause);
}

static gfxd_section read_section(const gfxd_elf_header *header, gfxd_reader *r) {
    gfxd_section section = {.name = {"", 0}};
    section.name_offset = (uint32_t)gfxd_elf_read(header, r, 4);
    section.type = (uint32_t)gfxd_elf_read(header, r, 4);
    section.flags = gfxd_elf_read_word(header, r);
    section.address = gfxd_elf_read_word(header, r);
    section.offset = gfxd_elf_read_word(header, r);
    section.size = gfxd_elf_read_word(header, r);
    section.link = (uint32_t)gfxd_elf_read(header, r, 4);
    section.info = (uint32_t)gfxd_elf_read(header, r, 4);
    section.alignment = gfxd_elf_read_word(header, r);
    section.entry_size = gfxd_elf_read_word(header, r);
    return section;
}

static gfxd_segment read_segment(const gfxd_elf_header *header, gfxd_reader *r) {
    gfxd_segment segment = {.type = (uint32_t)gfxd_elf_read(header, r, 4)};
    if (header->is_64_bit)
        segment.flags = (uint32_t)gfxd_elf_read(header, r, 4);
    segment.offset = gfxd_elf_read_word(header, r);
    segment.address = gfxd_elf_read_word(header, r);
    segment.physical_address = gfxd_elf_read_word(header, r);
    segment.file_size = gfxd_elf_read_word(header, r);
    segment.memory_size = gfxd_elf_read_word(header, r);
    if (!header->is_64_bit)
        segment.flags = (uint32_t)gfxd_elf_read(header, r, 4);
    segment.alignment = gfxd_elf_read_word(header, r);
    return segment;
}

static bool has_bytes(const gfxd_section *section) {
    return section->type != GFXD_SHT_NULL && section->type != GFXD_SHT_NOBITS;
}

static void check_extent(gfxd_elf *elf, uint64_t offset, uint64_t size, const char *what, gfxd_error *err) {
    elf->cut |= gfxd_range_slice(elf->range, offset, size, what, err).size < size;
}

static void check_section(gfxd_elf *elf, size_t index, gfxd_error *err) {
    const gfxd_section *section = &elf->sections[index];
    if (!has_bytes(section) || gfxd_range_holds(elf->range, section->offset, section->size))
        return;
    char what[96];
    (void)snprintf(what, sizeof what, "section %zu (%.48s)", index, section->name.data);
    check_extent(elf, section->offset, section->size, what, err);
}

static void limit_overlap(const gfxd_elf *elf, gfxd_section *sections, gfxd_error *err) {
    uint64_t covered = 0;
    for (size_t i = 0; i < elf->section_count; i++) {
        if (covered / GFXD_MAX_OVERLAP <= elf->range.size) {
            covered += gfxd_elf_section_range(elf, &sections[i]).size;
            continue;
        }
        sections[i].is_left_out = true;
        gfxd_fail(err, elf->range.offset + elf->header.sections_offset,
                  "the sections overlap too often (damaged file?); those from %zu on are not read", i);
    }
}

static bool check_entry_size(const gfxd_elf *elf, const char *what, size_t stated, size_t right,
                             gfxd_error *err) {
    return stated == right ||
           gfxd_fail(err, elf->range.offset, "the ELF header gives %s entries %zu bytes instead of %zu", what,
                     stated, right);
}

static void load_sections(gfxd_elf *elf, gfxd_error *err) {
    const gfxd_elf_header *header = &elf->header;
    if (!header->sections_offset ||
        !check_entry_size(elf, "section", header->section_entry_size, section_entry_size(header), err))
        return;
    uint64_t count = header->section_count;
    if (!count) { /* too many for the header: the first section has the number */
        gfxd_reader first = gfxd_range_load(section_table(header, elf->range, 1, err), &elf->arena, err);
        count = read_section(header, &first).size;
    }
    gfxd_reader r = gfxd_range_load(section_table(header, elf->range, count, err), &elf->arena, err);
    if (!count || r.size / section_entry_size(header) != count)
        return;
    gfxd_section *sections = gfxd_arena_alloc(&elf->arena, count, sizeof *sections, err);
    if (!sections)
        return;
    for (size_t i = 0; i < count; i++)
        sections[i] = read_section(header, &r);
    elf->sections = sections;
    elf->section_count = (size_t)count;

    const uint32_t names_index =
        header->names_section == GFXD_SHN_XINDEX ? sections[0].link : header->names_section;
    const gfxd_reader names = names_index ? gfxd_elf_load_strings(elf, names_index, err) : (gfxd_reader){0};
    elf->has_section_names = names.size != 0;
    for (size_t i = 0; i < count; i++) {
        sections[i].is_name_lost = sections[i].name_offset && sections[i].name_offset >= names.size;
        if (names_index)
            sections[i].name = gfxd_elf_string(&names, sections[i].name_offset);
    }
    for (size_t i = 0; i < count; i++)
        check_section(elf, i, err);
    limit_overlap(elf, sections, err);
}

static void load_segments(gfxd_elf *elf, gfxd_error *err) {
    const gfxd_elf_header *header = &elf->header;
    const uint32_t stated = header->segment_count == GFXD_PN_XNUM && elf->section_count
                                ? elf->sections[0].info
                                : header->segment_count;
    if (!stated ||
        !check_entry_size(elf, "segment", header->segment_entry_size, segment_entry_size(header), err))
        return;
    gfxd_reader r = gfxd_range_load(segment_table(header, elf->range, stated, err), &elf->arena, err);
    const size_t count = r.size / segment_entry_size(header);
    gfxd_segment *segments = gfxd_arena_alloc(&elf->arena, count, sizeof *segments, err);
    if (!segments)
        return;
    for (size_t i = 0; i < count; i++) {
        segments[i] = read_segment(header, &r);
        /* Sections are the better witness: a separate debug file keeps segments whose bytes are gone. */
        if (!elf->section_count)
            check_extent(elf, segments[i].offset, segments[i].file_size, "a segment", err);
    }
    elf->segments = segments;
    elf->segment_count = count;
}

bool gfxd_elf_open(gfxd_elf *elf, gfxd_range range, gfxd_error *err) {
    *elf = (gfxd_elf){.range = range};
    gfxd_error cause = {0};
    uint8_t buffer[GFXD_ELF_HEADER_MAX];
    gfxd_reader r = gfxd_range_read(gfxd_range_clip(range, 0, sizeof buffer), buffer, &cause);
    if (gfxd_elf_read_header(&r, &elf->header)) {
        load_sections(elf, &cause);
        load_segments(elf, &cause);
    }
    return gfxd_pass_on(err, &cause);
}

static uint64_t further(uint64_t end, uint64_t offset, uint64_t size) {
    if (size > UINT64_MAX - offset)
        return UINT64_MAX;
    return size && offset + size > end ? offset + size : end;
}

uint64_t gfxd_elf_extent(const gfxd_elf *elf) {
    const gfxd_elf_header *header = &elf->header;
    const uint64_t sections = elf->section_count ? elf->section_count : header->section_count;
    uint64_t end =
        further(GFXD_ELF_HEADER_MAX, header->sections_offset, sections * section_entry_size(header));
    end = further(end, header->segments_offset, elf->segment_count * segment_entry_size(header));
    for (size_t i = 0; i < elf->section_count; i++)
        end = further(end, elf->sections[i].offset, has_bytes(&elf->sections[i]) ? elf->sections[i].size : 0);
    for (size_t i = 0; i < elf->segment_count; i++)
        end = further(end, elf->segments[i].offset, elf->segments[i].file_size);
    return end;
}

void gfxd_elf_close(gfxd_elf *elf) {
    gfxd_arena_free(&elf->arena);
}

const gfxd_section *gfxd_elf_section_named(const gfxd_elf *elf, const char *name) {
    for (size_t i = 0; i < elf->section_count; i++)
        if (gfxd_text_is(elf->sections[i].name, name))
            return &elf->sections[i];
    return NULL;
}

const gfxd_section *gfxd_elf_section_of_type(const gfxd_elf *elf, uint32_t type) {
    for (size_t i = 0; i < elf->section_count; i++)
        if (elf->sections[i].type == type)
            return &elf->sections[i];
    return NULL;
}

uint32_t gfxd_elf_section_at(const gfxd_elf *elf, uint64_t address) {
    for (size_t i = 0; i < elf->section_count; i++) {
        const gfxd_section *section = &elf->sections[i];
        if ((section->flags & GFXD_SHF_ALLOC) && address - section->address < section->size)
            return (uint32_t)i;
    }
    return 0;
}

bool gfxd_elf_is_debug(const gfxd_section *section) {
    return gfxd_text_starts(section->name, ".debug") || gfxd_text_starts(section->name, ".zdebug") ||
           gfxd_text_starts(section->name, ".rela.debug");
}

gfxd_range gfxd_elf_section_range(const gfxd_elf *elf, const gfxd_section *section) {
    return gfxd_range_clip(elf->range, section->offset,
                           has_bytes(section) && !section->is_left_out ? section->size : 0);
}

gfxd_reader gfxd_elf_load_strings(gfxd_elf *elf, uint64_t section_index, gfxd_error *err) {
    gfxd_range range = gfxd_range_clip(elf->range, 0, 0);
    if (section_index < elf->section_count && elf->sections[section_index].type == GFXD_SHT_STRTAB)
        range = gfxd_elf_section_range(elf, &elf->sections[section_index]);
    else
        gfxd_fail(err, elf->range.offset + elf->header.sections_offset,
                  "section %" PRIu64 " should hold names but is not a string table", section_index);
    return gfxd_elf_load_strings_at(elf, range, err);
}

gfxd_reader gfxd_elf_load_strings_at(gfxd_elf *elf, gfxd_range range, gfxd_error *err) {
    gfxd_reader strings = gfxd_range_load(range, &elf->arena, err);
    while (strings.size && strings.data[strings.size - 1])
        strings.size--;
    return strings;
}

gfxd_text gfxd_elf_string(const gfxd_reader *strings, uint32_t offset) {
    if (offset < strings->size)
        return gfxd_text_of((const char *)strings->data + offset);
    if (offset)
        gfxd_fail(strings->err, strings->origin,
                  "a name starts at byte %" PRIu32 " of a string table of %zu bytes", offset, strings->size);
    return (gfxd_text){"", 0};
}
