#include "container/library.h"

#include "container/ar.h"
#include "container/dispatch.h"

bool gfxd_is_static_library(gfxd_range range) {
    gfxd_error unreadable = {0};
    return gfxd_range_starts(range, GFXD_THIN_MAGIC, &unreadable) ||
           (gfxd_range_starts(range, GFXD_AR_MAGIC, &unreadable) &&
            !gfxd_range_starts(range, GFXD_AR_MAGIC "debian-binary", &unreadable));
}

void gfxd_walk_static_library(gfxd_range range, const char *file, bool is_path,
                              const gfxd_walk_options *options, const gfxd_visitor *visitor) {
    gfxd_walker walker = gfxd_walker_start(range, file, options, visitor);
    /* The members inherit `is_entry`, and an entry is an image whatever it holds. */
    gfxd_walk_ar(&walker, &(gfxd_member){range, .path = is_path ? file : NULL, .bundle = GFXD_UNKNOWN,
                                         .embedded = GFXD_UNKNOWN, .is_entry = true});
    gfxd_walker_finish(&walker);
}
