#include "cli/compat/objdump_listing.h"

#include "base/escape.h"
#include "base/hex.h"
#include "base/text.h"

#include <inttypes.h>

enum { TEXT_WIDTH = 59, ADDRESS_DIGITS = 12, SHORTEST_ZERO_RUN = 8, DATA_ROW = 8 };
/* Enough for any line but for the names in it. */
enum { LINE_ROOM = GFXD_MAX_TEXT + 128 };

/* Programs get the bytes that LLVM would give them. A terminal must not obey those. */
static void write_name(const cli_code *code, gfxd_out *out, gfxd_text name) {
    if (code->run->console.width)
        gfxd_out_printable(out, name);
    else
        gfxd_out_write(out, name.data, name.size);
}

static void write_file_heading(const cli_code *code, gfxd_out *out) {
    const gfxd_place place = gfxd_image_place(code->image);
    gfxd_out_char(out, '\n');
    write_name(code, out,
               gfxd_text_of(strcmp(code->image->label, "-") == 0 ? "<stdin>" : code->image->label));
    if (place.text[0]) {
        gfxd_out_char(out, '(');
        write_name(code, out, gfxd_text_of(place.text));
        gfxd_out_char(out, ')');
    }
    gfxd_out_format(out, ":\tfile format elf%d-amdgpu\n", code->elf.header.is_64_bit ? 64 : 32);
}

static void write_region_heading(const cli_code_piece *piece, gfxd_out *out) {
    const gfxd_symbol *symbol = piece->region->symbol;
    if (piece->region->starts_section) {
        gfxd_out_string(out, "\nDisassembly of section ");
        write_name(piece->code, out, piece->code->elf.sections[symbol->section].name);
        gfxd_out_string(out, ":\n");
    }
    gfxd_out_char(out, '\n');
    gfxd_out_hex(out, symbol->value, piece->code->elf.header.is_64_bit ? 16 : 8);
    gfxd_out_string(out, " <");
    write_name(piece->code, out, symbol->name);
    gfxd_out_string(out, ">:\n");
}

static void write_data(const cli_code_piece *piece, gfxd_out *out) {
    gfxd_reader all = piece->bytes;
    gfxd_reader bytes = gfxd_read_part(&all, piece->region->size);
    while (gfxd_reader_left(&bytes)) {
        char characters[DATA_ROW];
        size_t count = 0;
        gfxd_out_format(out, "%8" PRIx64 ":", piece->region->symbol->value + bytes.pos);
        for (; count < DATA_ROW && gfxd_reader_left(&bytes); count++) {
            const uint64_t byte = gfxd_read_le(&bytes, 1);
            gfxd_out_char(out, ' ');
            gfxd_out_hex(out, byte, 2);
            characters[count] = (char)(byte >= ' ' && byte <= '~' ? byte : '.');
        }
        gfxd_out_repeat(out, ' ', 3 * (DATA_ROW - count) + 9);
        gfxd_out_write(out, characters, count);
        gfxd_out_char(out, '\n');
    }
}

/* The first symbol of no type at `target`, which then stands for the distance. */
static const gfxd_symbol *label_at(const cli_code_piece *piece, uint64_t target) {
    const gfxd_symbol *heading = piece->region->symbol;
    /* LLVM names labels only if e_flags has a processor. */
    if (target - heading->value - 1 < piece->region->size - 1 ||
        (piece->code->elf.header.flags & 0xff) < 0x20)
        return NULL;
    const gfxd_symbols symbols = gfxd_places_in(&piece->code->places, heading->section);
    for (size_t i = gfxd_symbols_below(symbols, target);
         i < symbols.count && symbols.items[i].value == target; i++)
        if (symbols.items[i].type == GFXD_STT_NOTYPE)
            return &symbols.items[i];
    return NULL;
}

static const gfxd_symbol *symbol_before(const cli_code_piece *piece, uint64_t target) {
    const gfxd_region *region = piece->region;
    if (target - region->symbol->value < region->size)
        return &region->symbols.items[region->symbols.count - 1];
    const gfxd_places *places = &piece->code->places;
    const uint32_t here = region->symbol->section, section = gfxd_places_section_before(places, here, target);
    const gfxd_symbol *symbol = gfxd_symbol_before(gfxd_places_in(places, section), target);
    /* LLVM gives a section's name to its start only as it disassembles that section. */
    if (symbol && symbol->type == GFXD_STT_SECTION &&
        (section > here || !(places->elf->sections[section].flags & GFXD_SHF_EXECINSTR)))
        symbol = NULL;
    /* It falls back on absolute and undefined symbols, but not on dynamic ones. */
    return symbol || !places->elf->symtab.count ? symbol
                                                : gfxd_symbol_before(gfxd_places_in(places, 0), target);
}

/* Returns the bytes that LLVM's spelling takes. */
static size_t write_label(const cli_code *code, gfxd_out *out, gfxd_text name) {
    static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_$.";
    if (strspn(name.data, plain) == name.size) {
        gfxd_out_write(out, name.data, name.size);
        return name.size;
    }
    size_t size = name.size + 2;
    gfxd_out_char(out, '"');
    for (const char *at = name.data; *at;) {
        const size_t run = strcspn(at, "\"\\\n");
        write_name(code, out, (gfxd_text){at, run});
        at += run;
        if (*at) {
            gfxd_out_format(out, "\\%c", *at == '\n' ? 'n' : *at);
            at++;
            size++;
        }
    }
    gfxd_out_char(out, '"');
    return size;
}

static void write_target(const cli_code_piece *piece, gfxd_out *out, uint64_t target) {
    const gfxd_symbol *symbol = symbol_before(piece, target);
    if (!symbol)
        return;
    gfxd_out_string(out, " <");
    write_name(piece->code, out, symbol->name);
    if (target != symbol->value) {
        gfxd_out_string(out, "+0x");
        gfxd_out_hex(out, target - symbol->value, 1);
    }
    gfxd_out_char(out, '>');
}

static GFXD_ALWAYS_INLINE char *put_column(char *at, uint64_t value, unsigned digits) {
    const gfxd_hex hex = gfxd_hex_of(value << (64 - 4 * digits), GFXD_HEX_UPPER);
    *at++ = ' ';
    memcpy(at, hex.digits, sizeof hex);
    return at + digits;
}

/* Any line. `offset` is in the region. */
static GFXD_NOINLINE void write_line(const cli_code_piece *piece, gfxd_out *out, gfxd_line line,
                                     size_t offset) {
    const uint64_t address = piece->region->symbol->value + offset, target = gfxd_line_target(line, address);
    const gfxd_symbol *label = line.is.flags & GFXD_LINE_BRANCHES ? label_at(piece, target) : NULL;
    size_t length = label ? gfxd_line_before_target(line).size : line.is.length;
    char *at = gfxd_out_reserve(out, LINE_ROOM);
    *at++ = '\t';
    memcpy(at, line.text, GFXD_LINE_BLOCK);
    if (length > GFXD_LINE_BLOCK)
        memcpy(at, line.text, length);
    out->pos = at + length;
    if (label)
        length += write_label(piece->code, out, label->name);
    at = gfxd_out_reserve(out, LINE_ROOM);
    memset(at, ' ', TEXT_WIDTH);
    at += length < TEXT_WIDTH ? TEXT_WIDTH - length : 0;

    memcpy(at, (const char[]){'/', '/', ' '}, 3);
    at = gfxd_put_hex_block(at + 3, address, ADDRESS_DIGITS, GFXD_HEX_UPPER);
    *at++ = ':';
    uint64_t value = 0;
    for (size_t i = 0; i + 4 <= line.is.size && gfxd_peek_le(&piece->bytes, offset + i, 4, &value); i += 4)
        at = put_column(at, value, 8);
    for (size_t i = 0; i < line.is.size % 4 && gfxd_peek_le(&piece->bytes, offset + i, 1, &value); i++)
        at = put_column(at, value, 2);
    out->pos = at;
    if (!label && (line.is.flags & GFXD_LINE_SHOWS_TARGET))
        write_target(piece, out, target);
    gfxd_out_char(out, '\n');
}

/* What write_line writes for most instructions, by copies of fixed sizes. It leaves room for a third word. */
static GFXD_ALWAYS_INLINE char *put_usual_line(char *at, gfxd_line line, uint64_t address, uint64_t words) {
    *at++ = '\t';
    memcpy(at, line.text, GFXD_LINE_BLOCK);
    at += line.is.length < TEXT_WIDTH ? TEXT_WIDTH : line.is.length;
    memcpy(at, (const char[]){'/', '/', ' ', ' '}, 4);
    const gfxd_hex place = gfxd_hex_of(address << (64 - 4 * ADDRESS_DIGITS), GFXD_HEX_UPPER);
    memcpy(at + 3, place.digits, sizeof place);
    at += 3 + ADDRESS_DIGITS;
    at[0] = ':';
    at[1] = ' ';
    const gfxd_hex hex = gfxd_hex_of(words, GFXD_HEX_UPPER);
    memcpy(at + 2, hex.digits + 8, 8);
    at[10] = ' ';
    memcpy(at + 11, hex.digits, 8);
    at += 1 + 9 * (size_t)(line.is.size / 4);
    *at++ = '\n';
    return at;
}

/* The whole words of zeros at `offset`, if there are enough of them to be left out. */
static GFXD_NOINLINE size_t zero_run(const cli_code_piece *piece, size_t offset) {
    gfxd_reader bytes = piece->bytes;
    bytes = gfxd_read_part(&bytes, piece->region->size);
    gfxd_read_bytes(&bytes, offset);
    size_t count = 0;
    while (gfxd_reader_left(&bytes) && !gfxd_read_le(&bytes, 1))
        count++;
    return count < SHORTEST_ZERO_RUN ? 0 : count / 4 * 4;
}

/* In the words of LLVM, which cannot read an amd_kernel_code_t. */
static GFXD_NOINLINE void write_header(const cli_code_piece *piece, gfxd_out *out) {
    const gfxd_region *region = piece->region;
    gfxd_out_string(out, "; error decoding ");
    write_name(piece->code, out, (region->kernel ? region->kernel->function : region->symbol)->name);
    gfxd_out_string(out, ": code object v2 is not supported\n; decoding failed region as bytes\n");
    for (gfxd_reader bytes = piece->bytes; bytes.pos < region->header_size && gfxd_reader_left(&bytes);)
        gfxd_out_format(out, "\t.byte\t 0x%" PRIX64 "\n", gfxd_read_le(&bytes, 1));
}

static void write_code(const cli_code_piece *piece, gfxd_out *out) {
    const cli_objdump_settings *settings = piece->code->context;
    const uint64_t address = piece->region->symbol->value;
    const size_t size = (size_t)piece->region->size;
    const bool is_low = !((address | (address + size)) >> 4 * ADDRESS_DIGITS);
    const gfxd_line_cursor start = gfxd_lines_start(piece->lines, piece->region->isa, piece->bytes);
    gfxd_line_cursor cursor = start;
    cursor.code.pos = piece->region->header_size;
    char *at = out->pos;
    const char *const full = is_low ? out->end - LINE_ROOM : out->start; /* from there on, no usual line */
    while (cursor.code.pos < size) {
        const size_t offset = cursor.code.pos;
        uint64_t words = 0;
        gfxd_line line;
        const bool is_kept = gfxd_line_next_kept(&cursor, &line, &words);
        const size_t zeros = !is_kept && !words && !settings->shows_zeros ? zero_run(piece, offset) : 0;
        if (GFXD_UNLIKELY(zeros)) {
            out->pos = at;
            gfxd_out_string(out, "\t\t...\n");
            at = out->pos;
            cursor.code.pos += zeros;
            continue;
        }
        if (!is_kept)
            line = gfxd_line_next_any(&cursor);
        if (GFXD_UNLIKELY((!is_kept && (line.is.length > GFXD_LINE_BLOCK || line.is.size > 12 || !words)) ||
                          (line.is.flags & GFXD_LINE_BRANCHES) || at >= full)) {
            out->pos = at;
            write_line(piece, out, line, offset);
            at = out->pos;
        } else {
            at = put_usual_line(at, line, address + offset, words);
            if (!is_kept && line.is.size == 12 && gfxd_peek_le(&cursor.code, offset + 8, 4, &words))
                *put_column(at - sizeof " 00000000", words, 8) = '\n';
        }
    }
    out->pos = at;
}

static void write_region(const cli_code_piece *piece, gfxd_out *out) {
    write_region_heading(piece, out);
    if (piece->region->header_size)
        write_header(piece, out);
    if (gfxd_is_data_symbol(piece->region->symbol))
        write_data(piece, out);
    else
        write_code(piece, out);
}

cli_code_view cli_objdump_view(const cli_objdump_settings *settings, gfxd_region_options options) {
    return (cli_code_view){options, settings,
                           .on_container =
                               "only the GPU code objects inside are disassembled, not any host code",
                           .begin = write_file_heading, .list = write_region};
}
