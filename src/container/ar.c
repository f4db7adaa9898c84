#include "container/ar.h"

#include "base/text.h"
#include "container/scan.h"

#include <ctype.h>
#include <inttypes.h>
#include <limits.h>

enum { MAGIC_SIZE = 8, HEADER_SIZE = GFXD_AR_HEADER_SIZE, NAME_SIZE = 16 };

typedef struct {
    gfxd_walker *walker;
    const gfxd_member *member;
    bool is_thin;
    gfxd_range long_names;
    uint64_t last_indexed; /* the offset of the last member that the index of symbols knows */
    bool lacks_data;       /* it is a Debian package, and its files have not come yet */
} archive;

typedef struct {
    gfxd_text name;
    uint64_t data, size;
    uint64_t origin; /* in a thin archive: where its header is in the other archive that `name` is, or 0 */
} header;

/* Takes the number from the front of `text`. */
static bool take_decimal(gfxd_text *text, uint64_t *value) {
    size_t size = 0;
    for (*value = 0; size < text->size && isdigit((unsigned char)text->data[size]); size++)
        *value = *value * 10 + (uint64_t)(text->data[size] - '0');
    *text = (gfxd_text){text->data + size, text->size - size};
    return size != 0;
}

/* A name ends with a NUL, or with a line end that may have a slash before it. */
static gfxd_text load_name(gfxd_range range, gfxd_arena *arena, gfxd_error *err) {
    gfxd_reader r = gfxd_range_load(gfxd_range_clip(range, 0, PATH_MAX), arena, err);
    const gfxd_text stored = gfxd_read_text(&r, r.size);
    gfxd_text name = {stored.data, 0};
    while (name.size < stored.size && stored.data[name.size] && stored.data[name.size] != '\n')
        name.size++;
    name.size -= gfxd_text_ends(name, "/");
    return name;
}

static void resolve_name(const archive *a, header *h, gfxd_arena *arena, gfxd_error *err) {
    const bool is_bsd = gfxd_text_starts(h->name, "#1/"), has_slash = gfxd_text_starts(h->name, "/");
    gfxd_text digits = gfxd_text_after(h->name, is_bsd ? strlen("#1/") : has_slash);
    uint64_t number = 0;
    if (is_bsd && take_decimal(&digits, &number) && number <= h->size) { /* its bytes come before the data */
        h->name = load_name(gfxd_range_clip(a->member->range, h->data, number), arena, err);
        h->data += number;
        h->size -= number;
    } else if (has_slash && take_decimal(&digits, &number)) {
        if (number >= a->long_names.size)
            gfxd_fail(err, a->member->range.offset + h->data - HEADER_SIZE,
                      "the member's name lies outside the table of names");
        else
            h->name = load_name(gfxd_range_from(a->long_names, number), arena, err);
        digits = gfxd_text_after(digits, gfxd_text_starts(digits, ":"));
        take_decimal(&digits, &h->origin);
    } else if (!has_slash) {
        h->name.size -= gfxd_text_ends(h->name, "/");
    }
}

static bool read_header(gfxd_range range, uint64_t at, header *h, gfxd_arena *arena, gfxd_error *err) {
    gfxd_reader r =
        gfxd_range_load(gfxd_range_slice(range, at, HEADER_SIZE, "a member's header", err), arena, err);
    const gfxd_text stored = gfxd_read_text(&r, HEADER_SIZE);
    if (stored.size < HEADER_SIZE)
        return false;
    *h = (header){{stored.data, NAME_SIZE}, at + HEADER_SIZE};
    while (gfxd_text_ends(h->name, " "))
        h->name.size--;
    gfxd_text size = {stored.data + GFXD_AR_SIZE_AT, GFXD_AR_SIZE_DIGITS};
    return (take_decimal(&size, &h->size) && gfxd_text_ends(stored, "`\n")) ||
           gfxd_fail(err, r.origin, "the header of a member is damaged; the rest is scanned for GPU code");
}

gfxd_ar_index gfxd_ar_index_in(gfxd_text name, gfxd_range range, gfxd_error *err) {
    const bool is_bsd = name.data[0] != '/';
    const size_t width = memmem(name.data, name.size, "64", 2) ? 8 : 4;
    uint8_t buffer[8];
    gfxd_reader r = gfxd_range_head(range, buffer, width, err);
    const uint64_t size = is_bsd ? gfxd_read_le(&r, width) : gfxd_read_be(&r, width) * width;
    const bool is_sound = gfxd_range_holds(range, width, size);
    return (gfxd_ar_index){gfxd_range_clip(range, width, is_sound ? size : 0), is_bsd ? 2 * width : width,
                           width, !is_bsd, is_sound};
}

uint64_t gfxd_ar_index_next(const gfxd_ar_index *index, gfxd_reader *r) {
    gfxd_read_bytes(r, index->stride - index->width);
    return index->is_big_endian ? gfxd_read_be(r, index->width) : gfxd_read_le(r, index->width);
}

/* An archive has no end mark, so only its index shows that members are missing. */
static void read_index(archive *a, gfxd_text name, gfxd_range range, gfxd_arena *arena, gfxd_error *err) {
    const gfxd_ar_index index = gfxd_ar_index_in(name, range, err);
    for (gfxd_reader r = gfxd_range_load(index.entries, arena, err); gfxd_reader_left(&r) >= index.stride;) {
        const uint64_t offset = gfxd_ar_index_next(&index, &r);
        a->last_indexed = offset > a->last_indexed ? offset : a->last_indexed;
    }
}

static bool is_index(gfxd_text name) {
    return gfxd_text_is(name, "/") || gfxd_text_is(name, "/SYM64/") || gfxd_text_starts(name, "__.SYMDEF");
}

static bool is_table(gfxd_text name) {
    return is_index(name) || gfxd_text_is(name, "//") || gfxd_text_starts(name, "/<");
}

static void list_one(archive *a, gfxd_ar_member *member, gfxd_arena *arena, gfxd_error *err) {
    gfxd_arena scratch = {0};
    header h = {GFXD_TEXT("")};
    gfxd_error cause = {0};
    if (read_header(a->member->range, member->header, &h, &scratch, &cause))
        resolve_name(a, &h, &scratch, err);
    else if (h.data)
        gfxd_fail(err, cause.offset, "the header of a member is damaged");
    else
        gfxd_pass_on(err, &cause);
    const gfxd_range range = gfxd_range_slice(a->member->range, h.data, h.size, "the member", err);
    if (gfxd_text_is(h.name, "//"))
        a->long_names = range;
    *member =
        (gfxd_ar_member){gfxd_text_copy(h.name, arena, err), GFXD_AR_FILE, member->header, h.data, h.size};
    if (is_table(h.name))
        member->role = is_index(h.name) ? GFXD_AR_INDEX : GFXD_AR_OTHER_TABLE;
    gfxd_arena_free(&scratch);
}

bool gfxd_ar_list(gfxd_range range, gfxd_ar_members *members, gfxd_arena *arena, gfxd_error *err) {
    archive a = {.member = &(gfxd_member){range}};
    *members = (gfxd_ar_members){0};
    for (uint64_t at = MAGIC_SIZE; at < range.size && !gfxd_failed(err); at += at % 2) {
        members->items = gfxd_arena_grow(arena, members->items, members->count, sizeof *members->items, err);
        if (!members->items)
            return false;
        gfxd_ar_member *member = &members->items[members->count++];
        member->header = at;
        list_one(&a, member, arena, err);
        at = member->data + member->size;
    }
    return !gfxd_failed(err);
}

/* A thin archive holds only the names of its members. */
static void walk_outside(const archive *a, const header *h, gfxd_member *member, gfxd_arena *arena) {
    gfxd_error err = {0};
    gfxd_source *source = NULL;
    if (a->member->path)
        source = gfxd_walker_follow(a->walker, gfxd_path_beside(a->member->path, h->name, arena, &err), &err);
    else
        gfxd_fail(&err, GFXD_NO_OFFSET, "a thin archive's members can be found only from its own file");
    if (source) {
        member->range = gfxd_source_range(source);
        if (h->origin)
            member->range =
                gfxd_range_slice(member->range, h->origin + HEADER_SIZE, h->size, "the member", &err);
    }
    member->truncated = !gfxd_walker_check(a->walker, member, &err);
    if (source)
        gfxd_walk_named(a->walker, member);
    gfxd_source_release(source);
}

/* Returns the offset of the next header, or the archive's size. */
static uint64_t walk_one(archive *a, uint64_t at, gfxd_arena *arena) {
    const gfxd_range whole = a->member->range;
    gfxd_error err = {0};
    header h;
    if (!read_header(whole, at, &h, arena, &err)) {
        gfxd_walker_check(a->walker, a->member, &err);
        const gfxd_member rest = gfxd_member_inside(a->member, gfxd_range_from(whole, at));
        gfxd_scan(a->walker, &rest);
        return whole.size;
    }
    resolve_name(a, &h, arena, &err);
    const bool is_outside = a->is_thin && !is_table(h.name);
    const uint64_t size = is_outside ? 0 : h.size;
    gfxd_member member = gfxd_member_inside(
        a->member, gfxd_range_slice(whole, h.data, size, is_table(h.name) ? "a table" : "the member", &err));
    if (is_index(h.name) && at == MAGIC_SIZE) /* a Windows library has a second, of another form */
        read_index(a, h.name, member.range, arena, &err);
    else if (gfxd_text_is(h.name, "//"))
        a->long_names = member.range;
    else if (!is_table(h.name))
        gfxd_member_name(&member, h.name, false, arena, &err);
    a->lacks_data =
        gfxd_text_is(h.name, "debian-binary") || (a->lacks_data && !gfxd_text_starts(h.name, "data.tar"));
    gfxd_walker_check(a->walker, &member, &err);
    member.truncated = member.range.size < size;
    if (is_outside)
        walk_outside(a, &h, &member, arena);
    else if (!is_table(h.name))
        gfxd_walk_named(a->walker, &member);
    const uint64_t end = h.data + size;
    return end + end % 2;
}

void gfxd_walk_ar(gfxd_walker *walker, const gfxd_member *member) {
    gfxd_error err = {0};
    uint8_t buffer[MAGIC_SIZE];
    gfxd_reader magic = gfxd_range_head(member->range, buffer, sizeof buffer, &err);
    archive a = {walker, member, gfxd_text_is(gfxd_read_text(&magic, MAGIC_SIZE), GFXD_THIN_MAGIC)};
    uint64_t at = MAGIC_SIZE;
    while (at < member->range.size && !walker->stopped) {
        gfxd_arena arena = {0};
        at = walk_one(&a, at, &arena);
        gfxd_arena_free(&arena);
    }
    const uint64_t end = member->range.offset + member->range.size;
    const bool is_at_end = !walker->stopped && at <= member->range.size + 1;
    if (is_at_end && a.last_indexed >= member->range.size)
        gfxd_fail(&err, end, "the index names a member at 0x%" PRIx64 ", past the end (truncated file?)",
                  a.last_indexed);
    if (is_at_end && a.lacks_data)
        gfxd_fail(&err, end, "the package ends before its data.tar (truncated file?)");
    gfxd_walker_check(walker, member, &err);
}
