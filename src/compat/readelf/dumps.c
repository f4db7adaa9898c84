/* -p and -x: the strings and the bytes of chosen sections. */
#include "base/hex.h"
#include "compat/readelf/view.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>

enum { ROW_BYTES = 16, CHUNK_SIZE = 1024 * ROW_BYTES };

typedef struct {
    readelf_file *file;
    const gfxd_section *section;
    uint64_t done; /* bytes of the section */
    bool is_in_string;
} dump;

typedef void chunk_writer(dump *d, gfxd_text bytes);

static char shown(char c) {
    return (char)(c >= ' ' && c <= '~' ? c : '.');
}

static void write_strings(dump *d, gfxd_text bytes) {
    gfxd_out *out = d->file->out;
    for (size_t i = 0; i < bytes.size; i++) {
        const char c = bytes.data[i];
        if (c && !d->is_in_string)
            gfxd_out_format(out, "[%6" PRIx64 "] ", d->done + i);
        if (c || d->is_in_string)
            gfxd_out_char(out, (char)(c ? shown(c) : '\n'));
        d->is_in_string = c;
    }
}

static void write_hex(dump *d, gfxd_text bytes) {
    enum { GROUP = 4, HEX_WIDTH = 36, LONGEST_ROW = 96 };
    gfxd_out *out = d->file->out;
    for (size_t start = 0; start < bytes.size; start += ROW_BYTES) {
        const size_t count = bytes.size - start < ROW_BYTES ? bytes.size - start : ROW_BYTES;
        char *at = stpcpy(gfxd_out_reserve(out, LONGEST_ROW), "0x");
        at = gfxd_put_hex_block(at, d->section->address + d->done + start, 8, GFXD_HEX_LOWER);
        char *const text = (char *)memset(at, ' ', 1 + HEX_WIDTH) + 1 + HEX_WIDTH;
        for (size_t i = 0; i < count; i++) {
            const uint8_t byte = (uint8_t)bytes.data[start + i];
            at += i % GROUP == 0;
            *at++ = "0123456789abcdef"[byte >> 4];
            *at++ = "0123456789abcdef"[byte & 15];
            text[i] = shown((char)byte);
        }
        text[count] = '\n';
        out->pos = text + count + 1;
    }
}

/* A piece at a time, since a fat binary can have gigabytes. */
static void write_section(readelf_file *f, const gfxd_section *section, const char *kind,
                          chunk_writer *write) {
    gfxd_out_format(f->out, "\n%s dump of section '", kind);
    readelf_text(f, section->name);
    gfxd_out_string(f->out, "':\n");
    if (section->type == GFXD_SHT_NOBITS)
        return;
    f->failed = !readelf_is_whole(f, section);
    const gfxd_range range = gfxd_range_clip(f->elf.range, section->offset, section->size);
    dump d = {f, section};
    uint8_t buffer[CHUNK_SIZE];
    for (; d.done < range.size && !f->failed && !f->out->failed; d.done += sizeof buffer) {
        gfxd_reader r = gfxd_range_head(gfxd_range_from(range, d.done), buffer, sizeof buffer, &f->err);
        write(&d, gfxd_read_text(&r, r.size));
        f->failed = readelf_keep_warning(f);
    }
    if (d.is_in_string)
        gfxd_out_char(f->out, '\n');
}

/* The index that `word` is, in any base that LLVM takes; or UINT64_MAX if it is a name. */
static uint64_t index_of(const char *word) {
    const int letter = word[0] == '0' ? tolower((unsigned char)word[1]) : 0;
    const int base = letter == 'b' ? 2 : letter == 'o' ? 8 : 0;
    const char *digits = base ? word + 2 : word;
    char *end = NULL;
    const uint64_t index = strtoull(digits, &end, base);
    return isdigit((unsigned char)*digits) && !*end && index <= UINT32_MAX ? index : UINT64_MAX;
}

/* Each section once and in the file's order, however it was chosen. */
static void write_chosen(readelf_file *f, gfxd_strings words, const char *kind, chunk_writer *write) {
    const size_t count = f->elf.section_count;
    bool *chosen =
        words.count && !f->failed ? gfxd_arena_alloc(&f->elf.arena, count, sizeof *chosen, &f->err) : NULL;
    if (!chosen)
        return;
    for (size_t i = 0; i < count; i++) {
        chosen[i] = false;
        if (!readelf_require_name(f, &f->elf.sections[i]))
            return;
    }
    for (const char **word = words.items; word < words.items + words.count; word++) {
        const uint64_t index = index_of(*word);
        bool found = false;
        for (size_t i = 0; i < count; i++)
            if (index == UINT64_MAX ? gfxd_text_is(f->elf.sections[i].name, *word) : i == index)
                found = chosen[i] = true;
        if (!found)
            readelf_warn(f, GFXD_NO_OFFSET, "there is no section '%s'", *word);
    }
    for (size_t i = 0; i < count && !f->failed; i++)
        if (chosen[i])
            write_section(f, &f->elf.sections[i], kind, write);
}

void readelf_dumps(readelf_file *f) {
    write_chosen(f, f->request->as_strings, "String", write_strings);
    write_chosen(f, f->request->as_hex, "Hex", write_hex);
}
