/* Windows files: COFF objects, their form with more sections (bigobj), and PE programs and DLLs. */
#ifndef GFXD_CONTAINER_COFF_H
#define GFXD_CONTAINER_COFF_H

#include "container/format.h"

gfxd_format_test gfxd_is_coff;
gfxd_format_walker gfxd_walk_coff;

#endif
