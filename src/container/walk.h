/* The one walker: it tells a format by its content, and descends until it reaches images. */
#ifndef GFXD_CONTAINER_WALK_H
#define GFXD_CONTAINER_WALK_H

#include "container/visitor.h"

/* `file` is the name that the images carry. If it `is_path`, other files can be found from it. */
void gfxd_walk(gfxd_range range, const char *file, bool is_path, const gfxd_walk_options *options,
               const gfxd_visitor *visitor);

#endif
