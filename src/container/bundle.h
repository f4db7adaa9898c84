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

/* The most that the table of the bundle in `head` can take, or 0 if no bundle starts there. */
uint64_t gfxd_bundle_table_bound(gfxd_reader head);

/* Whether more than the magic looks like a bundle. */
gfxd_format_test gfxd_is_bundle;

#endif
