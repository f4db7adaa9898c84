/* Plain offload bundles. A bundle has no total size: it ends where its table or its last payload does. */
#include "base/text.h"
#include "container/format.h"

#include <inttypes.h>

enum {
    MAGIC_SIZE = sizeof GFXD_BUNDLE_MAGIC - 1,
    HEADER_SIZE = MAGIC_SIZE + 8,
    ENTRY_HEADER_SIZE = 24,
    MAX_ID_SIZE = 1000,
    ALIGNMENT = 4096,          /* of bundles in a host file, as a rule */
    WINDOW_SIZE = 4096 + 1024, /* the usual padding and the usual table in one read */
};

/* Small reads that move forward through a range, served from one larger read. */
typedef struct {
    gfxd_range range;
    uint64_t start;
    gfxd_reader loaded;
    uint8_t buffer[WINDOW_SIZE];
} window;

/* A reader from `offset` on, with at least `size` bytes unless the range ends first. */
static gfxd_reader look(window *w, uint64_t offset, size_t size, gfxd_error *err) {
    if (offset < w->start || offset - w->start + size > w->loaded.size) {
        w->start = offset;
        w->loaded = gfxd_range_read(gfxd_range_clip(w->range, offset, WINDOW_SIZE), w->buffer, err);
    }
    gfxd_reader r = w->loaded;
    r.err = err;
    r.pos = (size_t)(offset - w->start);
    return r;
}

static gfxd_reader look_at(window *w, uint64_t offset, size_t size, const char *what, gfxd_error *err) {
    gfxd_range_slice(w->range, offset, size, what, err);
    return look(w, offset, size, err);
}

static uint64_t skip_zeros(window *w, uint64_t offset, gfxd_error *err) {
    static const uint8_t zeros[64] = {0};
    while (offset < w->range.size && !gfxd_failed(err)) {
        const gfxd_reader r = look(w, offset, 1, err);
        size_t pos = r.pos;
        while (r.size - pos >= sizeof zeros && memcmp(r.data + pos, zeros, sizeof zeros) == 0)
            pos += sizeof zeros;
        while (pos < r.size && !r.data[pos])
            pos++;
        offset += pos - r.pos;
        if (pos < r.size)
            break;
    }
    return offset;
}

typedef struct {
    uint64_t offset, size; /* of the payload, from the bundle's magic */
    char id[MAX_ID_SIZE + 1];
} entry;

/* Reads the entry at `*at` and moves that past it. */
static bool read_entry(window *w, uint64_t *at, entry *e, gfxd_error *err) {
    gfxd_reader r = look_at(w, *at, ENTRY_HEADER_SIZE, "an entry of the table", err);
    e->offset = gfxd_read_le(&r, 8);
    e->size = gfxd_read_le(&r, 8);
    const uint64_t id_size = gfxd_read_le(&r, 8);
    if (id_size == 0 || id_size > MAX_ID_SIZE)
        return gfxd_fail(err, w->range.offset + *at,
                         "an entry's id has %" PRIu64 " bytes; 1 to %d are allowed", id_size, MAX_ID_SIZE);
    r = look_at(w, *at + ENTRY_HEADER_SIZE, (size_t)id_size, "an entry's id", err);
    const gfxd_text id = gfxd_read_text(&r, id_size);
    memcpy(e->id, id.data, id.size);
    e->id[id.size] = '\0';
    *at += ENTRY_HEADER_SIZE + id_size;
    return !gfxd_failed(err);
}

/* `parent` stands for the bundle: its range starts at the magic. */
static void walk_entry(gfxd_walker *walker, const gfxd_member *parent, const entry *e, uint64_t table_end) {
    const gfxd_text id = gfxd_text_of(e->id);
    gfxd_error err = {0};
    gfxd_member member = {
        .range = gfxd_range_slice(parent->range, e->offset, e->size, "the image", &err),
        .depth = parent->depth + 1,
        .bundle = parent->bundle,
        .entry_id = e->id,
        .target = gfxd_target_parse(id),
    };
    const bool in_table = e->size && e->offset < table_end;
    if (in_table)
        gfxd_fail(&err, member.range.offset, "the image starts inside the bundle's table");
    member.truncated = !gfxd_walker_check_member(walker, &member, &err);
    if (gfxd_text_starts(id, "host-") || (member.target.id[0] && !gfxd_walker_wants(walker, &member.target)))
        return;
    if (!in_table && (member.range.size || !member.truncated))
        gfxd_walk_member(walker, &member);
}

/* Moves `*at` past the bundle there. False if damage hides its end; `*at` is then past what was sound. */
static bool walk_bundle(gfxd_walker *walker, window *w, uint64_t *at, const gfxd_member *bundle,
                        gfxd_error *err) {
    const uint64_t start = *at;
    gfxd_reader r = look_at(w, start, HEADER_SIZE, "the header", err);
    gfxd_read_bytes(&r, MAGIC_SIZE);
    const uint64_t count = gfxd_read_le(&r, 8);
    uint64_t table_end = start + HEADER_SIZE, end = table_end;
    bool sound = true;
    entry e;
    for (uint64_t i = 0; i < count && !walker->stopped && read_entry(w, &table_end, &e, err); i++) {
        walk_entry(walker, bundle, &e, table_end - start);
        if (e.size && !gfxd_range_holds(bundle->range, e.offset, e.size))
            sound = false;
        else if (e.size && start + e.offset + e.size > end)
            end = start + e.offset + e.size;
        end = table_end > end ? table_end : end;
    }
    *at = end;
    return sound && !gfxd_failed(err);
}

/* Moves `*at` past the compressed bundle there, or returns false: version 1 does not state its size. */
static bool skip_compressed(window *w, uint64_t *at) {
    enum { SMALLEST = 24 };
    gfxd_error too_short = {0};
    gfxd_reader r = look(w, *at, SMALLEST, &too_short);
    gfxd_read_bytes(&r, strlen(GFXD_COMPRESSED_BUNDLE_MAGIC));
    const uint64_t version = gfxd_read_le(&r, 2);
    gfxd_read_bytes(&r, 2); /* the method */
    const uint64_t size = version == 2 ? gfxd_read_le(&r, 4) : gfxd_read_le(&r, 8);
    const bool known =
        (version == 2 || version == 3) && size >= SMALLEST && gfxd_range_holds(w->range, *at, size);
    *at += known ? size : 1;
    return known;
}

static bool starts_with(gfxd_reader r, const char *magic) {
    const size_t size = strlen(magic), left = gfxd_reader_left(&r);
    return memcmp(r.data + r.pos, magic, size < left ? size : left) == 0;
}

uint64_t gfxd_find_bundle(gfxd_range range, uint64_t from) {
    gfxd_error unreadable = {0};
    for (uint64_t at = (from + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
         at < range.size && !gfxd_failed(&unreadable); at += ALIGNMENT) {
        char buffer[MAGIC_SIZE];
        gfxd_reader r = gfxd_range_read(gfxd_range_clip(range, at, sizeof buffer), buffer, &unreadable);
        const gfxd_text head = gfxd_read_text(&r, r.size);
        if (gfxd_text_is(head, GFXD_BUNDLE_MAGIC) || gfxd_text_starts(head, GFXD_COMPRESSED_BUNDLE_MAGIC))
            return at;
    }
    return range.size;
}

/* A library has hundreds, so they get one message between them. */
static void report_compressed(const gfxd_walker *walker, const gfxd_member *first, uint64_t count) {
    gfxd_error err = {0};
    if (count == 1)
        gfxd_fail(&err, first->range.offset, "this version cannot read a compressed bundle (CCOB)");
    else if (count)
        gfxd_fail(&err, first->range.offset,
                  "this version cannot read this compressed bundle (CCOB), nor the %" PRIu64 " after it",
                  count - 1);
    gfxd_walker_check(walker, first->bundle, NULL, &err);
}

void gfxd_walk_bundle_run(gfxd_walker *walker, gfxd_range range, unsigned depth, bool fills_range) {
    window w;
    w.range = range;
    w.start = UINT64_MAX;
    gfxd_member first_compressed = {.bundle = GFXD_UNKNOWN};
    uint64_t compressed = 0;
    for (uint64_t at = 0; !walker->stopped;) {
        gfxd_error err = {0};
        at = skip_zeros(&w, at, &err);
        if (at >= range.size)
            break;
        const gfxd_reader head = look(&w, at, MAGIC_SIZE, &err);
        const gfxd_member bundle = {gfxd_range_clip(range, at, UINT64_MAX), depth, walker->bundle_count++};
        bool at_end = false;
        if (gfxd_failed(&err)) {
            at = range.size;
        } else if (starts_with(head, GFXD_BUNDLE_MAGIC)) {
            at_end = walk_bundle(walker, &w, &at, &bundle, &err);
        } else if (starts_with(head, GFXD_COMPRESSED_BUNDLE_MAGIC)) {
            first_compressed = compressed++ ? first_compressed : bundle;
            at_end = skip_compressed(&w, &at);
        } else if (fills_range) {
            const uint64_t skipped = gfxd_find_bundle(range, at + 1) - at;
            gfxd_fail(&err, bundle.range.offset,
                      "expected the start of an offload bundle; %" PRIu64 " bytes from here are not read",
                      skipped);
            at += skipped;
        } else {
            break;
        }
        gfxd_walker_check(walker, bundle.bundle, NULL, &err);
        if (!at_end)
            at = gfxd_find_bundle(range, at);
    }
    report_compressed(walker, &first_compressed, compressed);
}
