#include "container/bundle.h"

#include "container/window.h"

#include <ctype.h>
#include <inttypes.h>

enum { MAGIC_SIZE = sizeof GFXD_BUNDLE_MAGIC - 1, HEADER_SIZE = MAGIC_SIZE + 8, ENTRY_HEADER_SIZE = 24 };

typedef struct {
    uint64_t offset, size; /* of the payload, from the bundle's magic */
    char id[GFXD_MAX_ID_SIZE + 1];
} entry;

/* Reads the entry at `*at` and moves that past it. */
static bool read_entry(gfxd_window *w, uint64_t *at, entry *e, gfxd_error *err) {
    gfxd_reader r = gfxd_window_need(w, *at, ENTRY_HEADER_SIZE, "an entry of the table", err);
    e->offset = gfxd_read_le(&r, 8);
    e->size = gfxd_read_le(&r, 8);
    const uint64_t id_size = gfxd_read_le(&r, 8);
    if (id_size == 0 || id_size > GFXD_MAX_ID_SIZE)
        return gfxd_fail(err, w->range.offset + *at,
                         "an entry's id has %" PRIu64 " bytes; 1 to %d are allowed", id_size,
                         GFXD_MAX_ID_SIZE);
    r = gfxd_window_need(w, *at + ENTRY_HEADER_SIZE, (size_t)id_size, "an entry's id", err);
    const gfxd_text id = gfxd_read_text(&r, id_size);
    memcpy(e->id, id.data, id.size);
    e->id[id.size] = '\0';
    *at += ENTRY_HEADER_SIZE + id_size;
    return !gfxd_failed(err);
}

/* Returns whether there is something of it to walk. */
static bool open_entry(gfxd_walker *walker, const gfxd_member *bundle, const entry *e, uint64_t table_end,
                       gfxd_member *member) {
    gfxd_error err = {0};
    *member =
        gfxd_member_inside(bundle, gfxd_range_slice(bundle->range, e->offset, e->size, "the image", &err));
    const bool is_wanted = gfxd_member_enter(walker, member, e->id),
               in_table = e->size && e->offset < table_end;
    if (in_table)
        gfxd_fail(&err, member->range.offset, "the image starts inside the bundle's table");
    member->truncated = e->size && !gfxd_walker_check(walker, member, &err);
    return is_wanted && !in_table && (member->range.size || !member->truncated);
}

gfxd_extent gfxd_walk_bundle(gfxd_walker *walker, const gfxd_member *bundle, gfxd_entry_walker *walk,
                             void *context) {
    gfxd_error err = {0};
    gfxd_window w;
    gfxd_window_open(&w, bundle->range);
    gfxd_reader r = gfxd_window_need(&w, 0, HEADER_SIZE, "the header", &err);
    gfxd_read_bytes(&r, MAGIC_SIZE);
    const uint64_t count = gfxd_read_le(&r, 8);
    uint64_t table_end = HEADER_SIZE;
    gfxd_extent extent = {HEADER_SIZE, true};
    entry e;
    for (uint64_t i = 0; i < count && !walker->stopped && read_entry(&w, &table_end, &e, &err); i++) {
        gfxd_member member;
        const bool is_there = open_entry(walker, bundle, &e, table_end, &member);
        if (is_there && walk)
            walk(walker, &member, context);
        else if (is_there)
            gfxd_walk_member(walker, &member);
        if (e.size && !gfxd_range_holds(bundle->range, e.offset, e.size))
            extent.is_sure = false;
        else if (e.size && e.offset + e.size > extent.size)
            extent.size = e.offset + e.size;
        extent.size = table_end > extent.size ? table_end : extent.size;
    }
    extent.is_sure &= gfxd_walker_check(walker, bundle, &err);
    return extent;
}

bool gfxd_bundle_read_table(gfxd_range range, gfxd_bundle_table *table, gfxd_arena *arena, gfxd_error *err) {
    gfxd_window w;
    gfxd_window_open(&w, range);
    gfxd_reader r = gfxd_window_need(&w, 0, HEADER_SIZE, "the header", err);
    if (!gfxd_text_is(gfxd_read_text(&r, MAGIC_SIZE), GFXD_BUNDLE_MAGIC))
        gfxd_fail(err, range.offset, "expected the start of a binary offload bundle");
    uint64_t table_end = HEADER_SIZE, first = UINT64_MAX;
    *table = (gfxd_bundle_table){0};
    entry e;
    for (uint64_t left = gfxd_read_le(&r, 8); left && read_entry(&w, &table_end, &e, err); left--) {
        table->entries = gfxd_arena_grow(arena, table->entries, table->count, sizeof *table->entries, err);
        if (!table->entries)
            return false;
        table->entries[table->count++] =
            (gfxd_bundle_entry){gfxd_text_copy(gfxd_text_of(e.id), arena, err).data,
                                gfxd_range_slice(range, e.offset, e.size, "the image", err)};
        first = e.size && e.offset < first ? e.offset : first;
        table->size = e.size && e.offset + e.size > table->size ? e.offset + e.size : table->size;
    }
    table->size = table_end > table->size ? table_end : table->size;
    if (first < table_end)
        gfxd_fail(err, range.offset + first, "an image starts inside the bundle's table");
    return !gfxd_failed(err);
}

uint64_t gfxd_bundle_table_size(uint64_t count, uint64_t id_bytes) {
    return HEADER_SIZE + count * ENTRY_HEADER_SIZE + id_bytes;
}

uint64_t gfxd_bundle_table_bound(gfxd_reader head) {
    uint64_t count = 0;
    if (!gfxd_peek_le(&head, MAGIC_SIZE, 8, &count) || memcmp(head.data, GFXD_BUNDLE_MAGIC, MAGIC_SIZE) != 0)
        return 0;
    return count > UINT32_MAX ? UINT64_MAX : HEADER_SIZE + count * (ENTRY_HEADER_SIZE + GFXD_MAX_ID_SIZE);
}

/* The magic is also a string in every program that reads bundles, and the start of sections' names. */
bool gfxd_is_bundle(gfxd_range range, gfxd_reader head) {
    enum { MOST_ENTRIES = 1 << 16 };
    (void)range;
    uint64_t count = 0, id_size = 0, letter = 0;
    return gfxd_peek_le(&head, MAGIC_SIZE, 8, &count) && count && count <= MOST_ENTRIES &&
           gfxd_peek_le(&head, HEADER_SIZE + 16, 8, &id_size) && id_size && id_size <= GFXD_MAX_ID_SIZE &&
           gfxd_peek_le(&head, HEADER_SIZE + ENTRY_HEADER_SIZE, 1, &letter) && islower((int)letter);
}
