#include "container/coff.h"

#include "container/host.h"
#include "container/window.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum { HEADER_SIZE = 20, BIG_HEADER_SIZE = 56, SECTION_SIZE = 40, NAME_SIZE = 8 };

typedef struct {
    bool is_linked;
    uint64_t optional_offset, sections_offset, section_count;
    uint64_t symbols_offset, symbols_size;
} header;

static bool has_at(gfxd_reader head, size_t pos, gfxd_text bytes) {
    return head.size >= pos + bytes.size && memcmp(head.data + pos, bytes.data, bytes.size) == 0;
}

static bool is_big_object(gfxd_reader head) {
    return has_at(head, 0, (gfxd_text)GFXD_TEXT("\0\0\xff\xff")) &&
           has_at(head, 12, (gfxd_text)GFXD_TEXT("\xc7\xa1\xba\xd1\xee\xba\xa9\x4b"));
}

/* Where the header of a PE file is, or 0. */
static uint64_t linked_header_offset(gfxd_range range, gfxd_reader head) {
    enum { POINTER_AT = 0x3c };
    uint64_t offset = 0;
    uint8_t signature[4];
    if (!has_at(head, 0, gfxd_text_of("MZ")) || !gfxd_peek_le(&head, POINTER_AT, 4, &offset) ||
        offset >= range.size)
        return 0;
    const gfxd_reader r =
        gfxd_range_head(gfxd_range_from(range, offset), signature, sizeof signature, head.err);
    return has_at(r, 0, (gfxd_text)GFXD_TEXT("PE\0\0")) ? offset + sizeof signature : 0;
}

/* An object has no magic: it starts with its machine, has no optional header, and then names a section. */
bool gfxd_is_coff(gfxd_range range, gfxd_reader head) {
    static const uint16_t machines[] = {0x8664, 0xaa64, 0xa641, 0x14c,
                                        0x1c4}; /* x64, Arm64 (and EC), x86, Arm */
    uint64_t machine = 0, optional_size = 0, letter = 0;
    if (gfxd_peek_le(&head, 0, 2, &machine) && gfxd_peek_le(&head, 16, 2, &optional_size) && !optional_size &&
        gfxd_peek_le(&head, HEADER_SIZE, 1, &letter) && (letter == '.' || letter == '/'))
        for (size_t i = 0; i < GFXD_COUNT(machines); i++)
            if (machine == machines[i])
                return true;
    return is_big_object(head) || linked_header_offset(range, head);
}

static header read_header(gfxd_window *w, gfxd_error *err) {
    header h = {0};
    const gfxd_reader head = gfxd_window_look(w, 0, 64, err);
    if (is_big_object(head)) {
        gfxd_reader r = gfxd_window_need(w, 0, BIG_HEADER_SIZE, "the COFF header", err);
        gfxd_read_bytes(&r, 44);
        h.sections_offset = BIG_HEADER_SIZE;
        h.section_count = gfxd_read_le(&r, 4);
        h.symbols_offset = gfxd_read_le(&r, 4);
        h.symbols_size = gfxd_read_le(&r, 4) * 20;
        return h;
    }
    const uint64_t start = linked_header_offset(w->range, head);
    gfxd_reader r = gfxd_window_need(w, start, HEADER_SIZE, "the COFF header", err);
    gfxd_read_bytes(&r, 2);
    h.is_linked = start != 0;
    h.section_count = gfxd_read_le(&r, 2);
    gfxd_read_bytes(&r, 4);
    h.symbols_offset = gfxd_read_le(&r, 4);
    h.symbols_size = gfxd_read_le(&r, 4) * 18;
    h.optional_offset = start + HEADER_SIZE;
    h.sections_offset = h.optional_offset + gfxd_read_le(&r, 2);
    return h;
}

/* It follows the symbols, and starts with its own size. */
static gfxd_range string_table(gfxd_window *w, const header *h, gfxd_error *err) {
    if (!h->symbols_offset)
        return gfxd_range_clip(w->range, 0, 0);
    const uint64_t start = h->symbols_offset + h->symbols_size;
    gfxd_reader r = gfxd_window_need(w, start, 4, "the string table", err);
    return gfxd_range_slice(w->range, start, gfxd_read_le(&r, 4), "the string table", err);
}

/* A signature is the last thing in a signed file, so it shows whether the end is there. */
static void check_signature(gfxd_window *w, const header *h, gfxd_error *err) {
    enum { MAGIC_64_BIT = 0x20b, ENTRY_AT = 128, ENTRY_AT_64_BIT = 144 };
    gfxd_reader r = gfxd_window_look(w, h->optional_offset, 2, err);
    const uint64_t at =
        h->optional_offset + (gfxd_read_le(&r, 2) == MAGIC_64_BIT ? ENTRY_AT_64_BIT : ENTRY_AT);
    if (at + 8 > h->sections_offset)
        return;
    r = gfxd_window_look(w, at, 8, err);
    const uint64_t offset = gfxd_read_le(&r, 4), size = gfxd_read_le(&r, 4);
    gfxd_range_slice(w->range, offset, size, "the signature", err);
}

/* A long name is "/" and a decimal offset into the string table, or "//" and one in base 64. */
static uint64_t name_offset(const char *name) {
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    if (name[1] != '/')
        return strtoull(name + 1, NULL, 10);
    uint64_t offset = 0;
    for (const char *c = name + 2; *c; c++)
        offset = offset * 64 + (uint64_t)(strchrnul(digits, *c) - digits);
    return offset;
}

static void read_name(gfxd_reader *r, gfxd_range strings, char name[GFXD_MAX_ID_SIZE + 1]) {
    gfxd_text text = gfxd_read_text(r, NAME_SIZE);
    *(char *)mempcpy(name, text.data, text.size) = '\0';
    if (name[0] != '/' || !strings.size)
        return;
    uint8_t buffer[GFXD_MAX_ID_SIZE];
    const gfxd_range place = gfxd_range_slice(strings, name_offset(name), 1, "a section's name", r->err);
    gfxd_reader stored = gfxd_range_head(gfxd_range_from(strings, place.offset - strings.offset), buffer,
                                         sizeof buffer, r->err);
    text = gfxd_read_text(&stored, stored.size);
    *(char *)mempcpy(name, text.data, text.size) = '\0';
}

static void add_section(gfxd_host *host, gfxd_range file, const header *h, gfxd_range strings,
                        gfxd_reader r) {
    char name[GFXD_MAX_ID_SIZE + 1], what[64];
    read_name(&r, strings, name);
    const uint64_t loaded_size = gfxd_read_le(&r, 4);
    gfxd_read_bytes(&r, 4);
    const uint64_t size = gfxd_read_le(&r, 4), offset = gfxd_read_le(&r, 4);
    (void)snprintf(what, sizeof what, "section %.48s", name);
    const gfxd_range stored = gfxd_range_slice(file, offset, offset ? size : 0, what, r.err);
    /* A linked file's sections are stored rounded up. */
    gfxd_host_add(host, gfxd_text_of(name),
                  h->is_linked && loaded_size ? gfxd_range_clip(stored, 0, loaded_size) : stored, r.err);
}

static GFXD_NOINLINE void gather(gfxd_host *host, gfxd_range file, gfxd_error *err) {
    gfxd_window w;
    gfxd_window_open(&w, file);
    const header h = read_header(&w, err);
    const gfxd_range table =
        gfxd_range_slice(file, h.sections_offset, h.section_count * SECTION_SIZE, "the section table", err);
    const gfxd_range strings = string_table(&w, &h, err);
    for (uint64_t i = 0; i < table.size / SECTION_SIZE; i++)
        add_section(host, file, &h, strings,
                    gfxd_window_look(&w, h.sections_offset + i * SECTION_SIZE, SECTION_SIZE, err));
    if (h.is_linked)
        check_signature(&w, &h, err);
}

void gfxd_walk_coff(gfxd_walker *walker, const gfxd_member *member) {
    gfxd_error err = {0};
    gfxd_host host = {0};
    gather(&host, member->range, &err);
    gfxd_walker_check(walker, member, &err);
    gfxd_host_walk(&host, walker, member);
}
