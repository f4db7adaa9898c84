#include "rewrite/archive.h"

#include "base/number.h"
#include "container/ar.h"
#include "rewrite/input_check.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct {
    gfxd_rewriter *rewriter;
    gfxd_range range;
    gfxd_file_rewriter *rewrite_member;
    gfxd_ar_members members;
    gfxd_piece_table out;
    uint64_t *new_headers;
    gfxd_ar_index index;
    uint8_t *new_entries; /* of the index */
    bool has_bundles;
} archive;

static void add_index(archive *a, const gfxd_ar_member *member, gfxd_range data, gfxd_piece_table *content) {
    a->index = gfxd_ar_index_in(member->name, data, content->err);
    if (member != a->members.items) /* as in a Windows library */
        gfxd_fail(content->err, data.offset, "a library with a second index of symbols cannot be rewritten");
    if (!a->index.is_sound)
        gfxd_fail(content->err, data.offset, "the index of symbols is damaged");
    gfxd_add_range(content, gfxd_range_clip(data, 0, a->index.width));
    a->new_entries = gfxd_add_buffer(content, a->index.entries.size);
    gfxd_add_range(content, gfxd_range_from(data, content->size));
}

static void add_file(archive *a, const gfxd_ar_member *member, gfxd_range data, gfxd_piece_table *content) {
    gfxd_rewriter *rw = a->rewriter;
    rw->reporter.member = member->name.data;
    rw->bundle_count = 0;
    if (a->rewrite_member(rw, data, content)) {
        a->has_bundles = true;
    } else if (!gfxd_failed(rw->err)) {
        gfxd_error why = {0}, warning = {0};
        gfxd_explain_unsupported(rw, data, &why);
        if (gfxd_failed(&why) && !gfxd_fail(&warning, GFXD_NO_OFFSET, "left as it is: %s", why.what))
            gfxd_warn(&rw->reporter, GFXD_NO_OFFSET, warning.what);
        gfxd_add_range(content, data);
    }
    if (gfxd_failed(rw->err))
        return;
    rw->reporter.member = NULL;
    rw->reporter.place = (gfxd_place){""};
}

static void add_member(archive *a, const gfxd_ar_member *member) {
    enum { BSD_ALIGNMENT = 8, END_AT = GFXD_AR_SIZE_AT + GFXD_AR_SIZE_DIGITS };
    const gfxd_range head = gfxd_range_clip(a->range, member->header, member->data - member->header),
                     data = gfxd_range_clip(a->range, member->data, member->size);
    gfxd_piece_table content = gfxd_piece_table_like(&a->out);
    if (member->role == GFXD_AR_FILE)
        add_file(a, member, data, &content);
    else if (member->role == GFXD_AR_INDEX)
        add_index(a, member, data, &content);
    else
        gfxd_add_range(&content, data);
    if (head.size > GFXD_AR_HEADER_SIZE) /* such archives keep their members aligned */
        gfxd_add_zeros(&content, gfxd_padding(content.size - data.size, BSD_ALIGNMENT));

    char digits[GFXD_NUMBER_MAX];
    const uint64_t size = head.size - GFXD_AR_HEADER_SIZE + content.size;
    if (snprintf(digits, sizeof digits, "%-*" PRIu64, GFXD_AR_SIZE_DIGITS, size) > GFXD_AR_SIZE_DIGITS)
        gfxd_fail(content.err, head.offset, "the member would be too large for an archive");
    gfxd_add_range(&a->out, gfxd_range_clip(head, 0, GFXD_AR_SIZE_AT));
    gfxd_add_bytes(&a->out, digits, GFXD_AR_SIZE_DIGITS);
    gfxd_add_range(&a->out, gfxd_range_from(head, END_AT));
    gfxd_add_all(&a->out, &content);
    gfxd_add_bytes(&a->out, "\n", (size_t)(a->out.size % 2));
}

static int compare_header(const void *offset, const void *member) {
    return gfxd_compare(*(const uint64_t *)offset, ((const gfxd_ar_member *)member)->header);
}

static void fill_index(const archive *a) {
    const gfxd_ar_index *index = &a->index;
    gfxd_reader r = gfxd_range_load(index->entries, a->out.arena, a->out.err);
    memcpy(a->new_entries, r.data, r.size);
    while (gfxd_reader_left(&r) >= index->stride && !gfxd_failed(r.err)) {
        const uint64_t offset = gfxd_ar_index_next(index, &r);
        const gfxd_ar_member *member =
            bsearch(&offset, a->members.items, a->members.count, sizeof *member, compare_header);
        if (!member) {
            gfxd_fail(r.err, gfxd_reader_offset(&r) - index->width,
                      "the index names a member at 0x%" PRIx64 ", where there is none (truncated file?)",
                      offset);
            return;
        }
        const uint64_t moved = a->new_headers[member - a->members.items];
        if (index->width < sizeof moved && moved > UINT32_MAX)
            gfxd_fail(r.err, GFXD_NO_OFFSET, "the library would be too large for its index");
        uint8_t *field = a->new_entries + r.pos - index->width;
        for (size_t i = 0; i < index->width; i++)
            field[index->is_big_endian ? index->width - 1 - i : i] = (uint8_t)(moved >> 8 * i);
    }
}

bool gfxd_rewrite_archive(gfxd_rewriter *rw, gfxd_range range, gfxd_file_rewriter *rewrite_member,
                          gfxd_piece_table *out) {
    archive a = {rw, range, rewrite_member, .out = gfxd_piece_table_like(out)};
    if (!gfxd_ar_list(range, &a.members, rw->arena, rw->err))
        return false;
    a.new_headers = gfxd_arena_alloc(rw->arena, a.members.count, sizeof *a.new_headers, rw->err);
    gfxd_add_range(&a.out, gfxd_range_clip(range, 0, strlen(GFXD_AR_MAGIC)));
    for (size_t i = 0; a.new_headers && i < a.members.count && !gfxd_failed(rw->err); i++) {
        a.new_headers[i] = a.out.size;
        add_member(&a, &a.members.items[i]);
    }
    if (a.new_headers && a.new_entries && !gfxd_failed(rw->err))
        fill_index(&a);
    if (a.has_bundles)
        gfxd_add_all(out, &a.out);
    return a.has_bundles;
}
