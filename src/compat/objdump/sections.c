#include "compat/objdump/sections.h"

#include "base/hex.h"
#include "base/number.h"
#include "base/text.h"
#include "compat/objdump/words.h"

#include <inttypes.h>

enum { ROW = 16, GROUP = 4, BLOCK = 64 << 10 };

static void make_up_sections(gfxd_elf *elf, gfxd_error *err) {
    gfxd_section *sections = gfxd_arena_alloc(&elf->arena, elf->segment_count, sizeof *sections, err);
    elf->sections = sections;
    for (size_t i = 0; sections && i < elf->segment_count; i++) {
        const gfxd_segment *segment = &elf->segments[i];
        if (segment->type != GFXD_PT_LOAD || !(segment->flags & GFXD_PF_X))
            continue;
        char name[sizeof "PT_LOAD#" + GFXD_NUMBER_MAX];
        const char *end = gfxd_put_decimal(stpcpy(name, "PT_LOAD#"), i);
        sections[elf->section_count++] =
            (gfxd_section){gfxd_text_copy((gfxd_text){name, (size_t)(end - name)}, &elf->arena, err),
                           .type = GFXD_SHT_PROGBITS,
                           .flags = GFXD_SHF_ALLOC | GFXD_SHF_EXECINSTR,
                           .address = segment->address,
                           .offset = segment->offset,
                           .size = segment->memory_size};
    }
}

static bool lies_within(uint64_t start, uint64_t size, uint64_t outer_start, uint64_t outer_size) {
    return start >= outer_start && start + (size ? size : 1) <= outer_start + outer_size;
}

static bool is_in_segment(const gfxd_section *section, const gfxd_segment *segment) {
    const bool has_bytes = section->type != GFXD_SHT_NOBITS;
    const uint64_t size_in_memory = !has_bytes && (section->flags & GFXD_SHF_TLS) ? 0 : section->size;
    return (!has_bytes || lies_within(section->offset, section->size, segment->offset, segment->file_size)) &&
           (!(section->flags & GFXD_SHF_ALLOC) ||
            lies_within(section->address, size_in_memory, segment->address, segment->memory_size));
}

static uint64_t load_address(const gfxd_elf *elf, const gfxd_section *section) {
    for (size_t i = 0; i < elf->segment_count; i++)
        if (elf->segments[i].type == GFXD_PT_LOAD && is_in_segment(section, &elf->segments[i]))
            return section->address - elf->segments[i].address + elf->segments[i].physical_address;
    return section->address;
}

static bool is_bss(const gfxd_section *section) {
    return section->type == GFXD_SHT_NOBITS && (section->flags & (GFXD_SHF_ALLOC | GFXD_SHF_WRITE));
}

static void write_kinds(const gfxd_section *section, gfxd_out *out) {
    const bool is_code = section->flags & GFXD_SHF_EXECINSTR;
    const struct {
        const char *name;
        bool applies;
    } kinds[] = {
        {"TEXT", is_code},
        {"DATA", !is_code && (section->flags & GFXD_SHF_ALLOC) && section->type != GFXD_SHT_NOBITS},
        {"BSS", is_bss(section)},
        {"DEBUG", gfxd_text_starts(section->name, ".debug") || gfxd_text_starts(section->name, ".zdebug") ||
                      gfxd_text_is(section->name, ".gdb_index")},
    };
    const char *separator = "";
    for (size_t i = 0; i < GFXD_COUNT(kinds); i++) {
        if (kinds[i].applies) {
            gfxd_out_format(out, "%s%s", separator, kinds[i].name);
            separator = ", ";
        }
    }
}

void objdump_write_section_headers(const objdump_request *request, gfxd_elf *elf, gfxd_out *out,
                                   gfxd_error *err) {
    enum { NARROWEST_NAME = 13 };
    if (!elf->section_count)
        make_up_sections(elf, err);
    size_t width = NARROWEST_NAME;
    bool shows_lma = request->has[OBJDUMP_LMA];
    for (size_t i = 0; i < elf->section_count; i++) {
        const gfxd_section *section = &elf->sections[i];
        if (objdump_takes_section(request, section)) {
            width = section->name.size > width ? section->name.size : width;
            shows_lma |= load_address(elf, section) != section->address;
        }
    }
    const int digits = (int)objdump_address_digits(elf);
    gfxd_out_string(out, "\nSections:\nIdx ");
    objdump_write_padded(request, out, gfxd_text_of("Name"), width);
    gfxd_out_format(out, " Size     %-*s ", digits, "VMA");
    if (shows_lma)
        gfxd_out_format(out, "%-*s ", digits, "LMA");
    gfxd_out_string(out, "Type\n");
    for (size_t i = 0; i < elf->section_count; i++) {
        const gfxd_section *section = &elf->sections[i];
        if (!objdump_takes_section(request, section))
            continue;
        gfxd_out_format(out, "%3zu ", i);
        objdump_write_padded(request, out, section->name, width);
        gfxd_out_format(out, " %08" PRIx64 " %0*" PRIx64 " ", section->size, digits, section->address);
        if (shows_lma)
            gfxd_out_format(out, "%0*" PRIx64 " ", digits, load_address(elf, section));
        write_kinds(section, out);
        gfxd_out_char(out, '\n');
    }
}

static void write_row(gfxd_out *out, uint64_t address, gfxd_text bytes) {
    enum { ROOM = 128, DIGITS = 2 * ROW };
    uint8_t row[ROW] = {0};
    memcpy(row, bytes.data, bytes.size);
    gfxd_hex halves[] = {gfxd_hex_of(gfxd_bytes_be(row, 8), GFXD_HEX_LOWER),
                         gfxd_hex_of(gfxd_bytes_be(row + 8, 8), GFXD_HEX_LOWER)};
    for (size_t i = 2 * bytes.size; i < DIGITS; i++)
        halves[i / ROW].digits[i % ROW] = ' ';
    char *at = gfxd_out_reserve(out, ROOM);
    *at++ = ' ';
    at = gfxd_put_hex_block(at, address, 4, GFXD_HEX_LOWER);
    for (size_t i = 0; i < DIGITS; i += (size_t)2 * GROUP) {
        *at++ = ' ';
        at = mempcpy(at, &halves[i / ROW].digits[i % ROW], (size_t)2 * GROUP);
    }
    at = stpcpy(at, "  ");
    for (size_t i = 0; i < bytes.size; i++)
        *at++ = objdump_character(row[i]);
    *at++ = '\n';
    out->pos = at;
}

static void write_rows(gfxd_range range, uint64_t address, gfxd_out *out, gfxd_error *err) {
    char buffer[BLOCK];
    for (uint64_t done = 0; done < range.size && !out->failed; done += BLOCK) {
        gfxd_reader block = gfxd_range_head(gfxd_range_from(range, done), buffer, BLOCK, err);
        for (size_t left; (left = gfxd_reader_left(&block));) {
            const uint64_t start = address + done + block.pos;
            write_row(out, start, gfxd_read_text(&block, left < ROW ? left : ROW));
        }
    }
}

void objdump_write_contents(const objdump_request *request, const gfxd_elf *elf, gfxd_out *out,
                            gfxd_error *err) {
    for (size_t i = 0; i < elf->section_count; i++) {
        const gfxd_section *section = &elf->sections[i];
        if (!objdump_takes_section(request, section) || !section->size)
            continue;
        gfxd_out_string(out, "Contents of section ");
        objdump_write_text(request, out, section->name);
        gfxd_out_string(out, ":\n");
        if (is_bss(section))
            gfxd_out_format(out, "<skipping contents of bss section at [%04" PRIx64 ", %04" PRIx64 ")>\n",
                            section->address, section->address + section->size);
        else
            write_rows(gfxd_elf_section_range(elf, section), section->address, out, err);
    }
}
