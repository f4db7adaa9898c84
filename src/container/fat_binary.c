#include "container/fat_binary.h"

#include "container/compressed.h"
#include "container/scan.h"
#include "container/window.h"

#include <inttypes.h>

/* A file may end inside the magic. */
static bool starts_with(gfxd_reader r, const char *magic) {
    const size_t size = strlen(magic), left = gfxd_reader_left(&r);
    return memcmp(r.data + r.pos, magic, size < left ? size : left) == 0;
}

void gfxd_walk_bundles(gfxd_walker *walker, const gfxd_member *member) {
    gfxd_window w;
    gfxd_window_open(&w, member->range);
    gfxd_read_ahead ahead = {0};
    for (uint64_t at = 0; !walker->stopped;) {
        gfxd_error err = {0};
        at = gfxd_window_skip_zeros(&w, at, &err);
        if (at >= member->range.size)
            break;
        const gfxd_reader head = gfxd_window_look(&w, at, strlen(GFXD_BUNDLE_MAGIC), &err);
        const gfxd_member bundle = gfxd_member_bundle(walker, member, gfxd_range_from(member->range, at));
        gfxd_extent extent = {bundle.range.size, true};
        if (gfxd_failed(&err)) {
            at = member->range.size;
        } else if (starts_with(head, GFXD_BUNDLE_MAGIC)) {
            extent = gfxd_walk_bundle(walker, &bundle, NULL, NULL);
        } else if (starts_with(head, GFXD_COMPRESSED_MAGIC)) {
            extent = gfxd_walk_compressed(walker, &bundle, &ahead);
        } else {
            extent.size = gfxd_find_bundle(bundle.range, 1);
            gfxd_fail(&err, bundle.range.offset,
                      "expected the start of an offload bundle; %" PRIu64 " bytes from here are not read",
                      extent.size);
        }
        gfxd_walker_check(walker, &bundle, &err);
        at += extent.is_sure ? extent.size : gfxd_find_bundle(bundle.range, extent.size);
    }
    gfxd_read_ahead_end(&ahead);
}
