#include "container/walk.h"

#include "container/dispatch.h"

#include <inttypes.h>

void gfxd_walk(gfxd_range range, const char *file, bool is_path, const gfxd_walk_options *options,
               const gfxd_visitor *visitor) {
    gfxd_walker walker = gfxd_walker_start(range, file, options, visitor);
    const gfxd_member input = {range, .path = is_path ? file : NULL, .bundle = GFXD_UNKNOWN,
                               .embedded = GFXD_UNKNOWN};
    gfxd_walk_member(&walker, &input);
    gfxd_error err = {0};
    if (walker.image_count < options->only_image)
        gfxd_fail(&err, GFXD_NO_OFFSET, "there is no image %" PRIu64 ", but only %" PRIu64,
                  options->only_image, walker.image_count);
    gfxd_walker_check(&walker, &input, &err);
    gfxd_walker_finish(&walker);
}
