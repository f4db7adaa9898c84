/* The members of a static library as they are, for views that also read host files. */
#ifndef GFXD_CONTAINER_LIBRARY_H
#define GFXD_CONTAINER_LIBRARY_H

#include "container/walk.h"

/* Whether it is an ar archive, other than a Debian package. */
bool gfxd_is_static_library(gfxd_range range);

/* As gfxd_walk, but each member that is no container of GPU code is an image, whatever it holds. */
void gfxd_walk_static_library(gfxd_range range, const char *file, bool is_path,
                              const gfxd_walk_options *options, const gfxd_visitor *visitor);

#endif
