/* kpack archives, to which ROCm's packaging moves GPU code. */
#ifndef GFXD_CONTAINER_KPACK_H
#define GFXD_CONTAINER_KPACK_H

#include "container/format.h"

gfxd_format_walker gfxd_walk_kpack;
/* Only the code of that binary. Returns whether the archive has any, or is damaged. */
bool gfxd_walk_kpack_for(gfxd_walker *walker, const gfxd_member *archive, gfxd_text binary);

#endif
