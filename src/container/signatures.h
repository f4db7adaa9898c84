/* Tests for formats whose magic is missing, or is one that text could start with. */
#ifndef GFXD_CONTAINER_SIGNATURES_H
#define GFXD_CONTAINER_SIGNATURES_H

#include "container/format.h"

gfxd_format_test gfxd_has_small_version, gfxd_is_cpio, gfxd_is_old_tar;

/* Whatever comes before it, as a program that unpacks it does. */
bool gfxd_ends_as_zip(gfxd_range range);

#endif
