/* kpack archives, to which ROCm's packaging moves GPU code, and the host files that it leaves behind. */
#ifndef GFXD_CONTAINER_KPACK_H
#define GFXD_CONTAINER_KPACK_H

#include "container/format.h"

/* Only the code of that binary. Returns whether the archive has any, or is damaged. */
bool gfxd_walk_kpack_for(gfxd_walker *walker, const gfxd_member *archive, gfxd_text binary);

/* Finds the archives that the `marker` section of a split host points to. */
void gfxd_walk_kpack_reference(gfxd_walker *walker, const gfxd_member *host, gfxd_range marker);

/* A host inside a package has no folder to look in, and its archive may come before or after it. So both
 * are noted, and those hosts whose code never came are reported at the end of the input. */
void gfxd_kpack_note_binary(gfxd_walker *walker, gfxd_text binary, gfxd_error *err);
void gfxd_kpack_settle(gfxd_walker *walker);

/* Whether a split host may lead to archives on disk even though it is not on disk itself. */
bool gfxd_kpack_has_paths_from_environment(void);

#endif
