#include "container/text_bundle.h"

#define START GFXD_BUNDLE_MAGIC "__START__ "
#define END GFXD_BUNDLE_MAGIC "__END__ "

static gfxd_text rest_of(gfxd_reader r) {
    return gfxd_read_text(&r, gfxd_reader_left(&r));
}

static bool skip(gfxd_reader *r, const char *text) {
    return gfxd_text_starts(rest_of(*r), text) && gfxd_read_bytes(r, strlen(text));
}

static void skip_blank(gfxd_reader *r) {
    skip(r, GFXD_BYTE_ORDER_MARK);
    while (skip(r, "\n") || skip(r, "\r") || skip(r, " "))
        ;
}

static bool skip_start(gfxd_reader *r) {
    return (skip(r, "// ") || skip(r, "# ") || skip(r, "; ")) && skip(r, START);
}

bool gfxd_is_text_bundle(gfxd_range range, gfxd_reader head) {
    (void)range;
    skip_blank(&head);
    return skip_start(&head);
}

/* Without its end, of either kind, or spaces before that. */
static gfxd_text read_line(gfxd_reader *r) {
    const gfxd_text rest = rest_of(*r);
    const char *end = memchr(rest.data, '\n', rest.size);
    gfxd_text line = gfxd_read_text(r, end ? (size_t)(end - rest.data) : rest.size);
    skip(r, "\n");
    while (gfxd_text_ends(line, "\r") || gfxd_text_ends(line, " "))
        line.size--;
    return line;
}

/* Reads past the entry's last line, and returns the size of its text. */
static size_t read_entry(gfxd_reader *r, gfxd_text id, bool has_crlf) {
    const gfxd_text rest = rest_of(*r);
    const uint64_t start = gfxd_reader_offset(r);
    const char *marker = memmem(rest.data, rest.size, END, strlen(END));
    const char *end = marker ? memrchr(rest.data, '\n', (size_t)(marker - rest.data)) : NULL;
    gfxd_read_bytes(r, end ? (size_t)(marker - rest.data) + strlen(END) : rest.size);
    if (!end || !gfxd_text_equal(read_line(r), id))
        gfxd_fail(r->err, start, "the line that ends the entry is missing (truncated file?)");
    const gfxd_text text = {rest.data, end ? (size_t)(end - rest.data) : rest.size};
    return text.size - (end && has_crlf && gfxd_text_ends(text, "\r"));
}

void gfxd_walk_text_bundle(gfxd_walker *walker, const gfxd_member *member) {
    gfxd_error err = {0};
    gfxd_arena arena = {0};
    const gfxd_member bundle = gfxd_member_bundle(walker, member, member->range);
    gfxd_reader r = gfxd_range_load(bundle.range, &arena, &err);
    for (skip_blank(&r); gfxd_reader_left(&r) && !walker->stopped; skip_blank(&r)) {
        const uint64_t offset = gfxd_reader_offset(&r);
        if (!skip_start(&r)) {
            gfxd_fail(&err, offset, "expected the line that starts an entry of the text bundle");
            break;
        }
        gfxd_error cut = {0};
        r.err = &cut;
        const gfxd_text id = read_line(&r);
        uint64_t line_end = 0;
        const bool has_crlf = gfxd_peek_le(&r, r.pos - 2, 2, &line_end) && line_end == ('\n' << 8 | '\r');
        const size_t start = r.pos, size = read_entry(&r, id, has_crlf);
        gfxd_member entry = gfxd_member_inside(&bundle, gfxd_range_clip(bundle.range, start, size));
        const bool is_wanted = gfxd_member_enter(walker, &entry, gfxd_text_copy(id, &arena, &err).data);
        entry.is_text = true;
        entry.truncated = !gfxd_walker_check(walker, &entry, &cut);
        if (is_wanted)
            gfxd_walker_yield(walker, &entry, GFXD_IMAGE_OTHER, NULL);
    }
    gfxd_walker_check(walker, &bundle, &err);
    gfxd_arena_free(&arena);
}
