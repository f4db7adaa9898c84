/* Plain offload bundles. A bundle has no total size: it ends where its table or its last payload does. */
#ifndef GFXD_CONTAINER_BUNDLE_H
#define GFXD_CONTAINER_BUNDLE_H

#include "container/format.h"

/* Where a container has ended. If damage hides that, `size` covers what was sound. */
typedef struct {
    uint64_t size;
    bool is_sure;
} gfxd_extent;

/* Is given each entry that the visitor wants. */
typedef void gfxd_entry_walker(gfxd_walker *walker, const gfxd_member *entry, void *context);

/* The bundle at the start of the member's range. With no `walk`, entries go to gfxd_walk_member. */
gfxd_extent gfxd_walk_bundle(gfxd_walker *walker, const gfxd_member *bundle, gfxd_entry_walker *walk,
                             void *context);

typedef struct {
    const char *id;
    gfxd_range range;
} gfxd_bundle_entry;

typedef struct {
    gfxd_bundle_entry *entries;
    size_t count;
    uint64_t size; /* of the whole bundle */
} gfxd_bundle_table;

/* The table of the bundle at the start of `range`, for a caller that has no use for a part of it. */
bool gfxd_bundle_read_table(gfxd_range range, gfxd_bundle_table *table, gfxd_arena *arena, gfxd_error *err);
/* Of a table with so many entries, whose ids have `id_bytes` in all. */
uint64_t gfxd_bundle_table_size(uint64_t count, uint64_t id_bytes);

/* The most that the table of the bundle in `head` can take, or 0 if no bundle starts there. */
uint64_t gfxd_bundle_table_bound(gfxd_reader head);

/* Whether more than the magic looks like a bundle. */
gfxd_format_test gfxd_is_bundle;

#endif
