/* What tells a library from the others in a folder or a package, whatever that folder is called. */
#ifndef GFXD_ANALYSIS_PATH_ENDS_H
#define GFXD_ANALYSIS_PATH_ENDS_H

#include "analysis/inventory.h"

enum { GFXD_LONGEST_PATH_END = 8 };

/* Hashes of the last names of a path, by their number; of no names, they are 0. */
typedef struct {
    uint64_t exact[GFXD_LONGEST_PATH_END + 1], without_versions[GFXD_LONGEST_PATH_END + 1];
} gfxd_path_ends;

/* The path is the unit's file and then its member. */
gfxd_path_ends gfxd_path_ends_of(const gfxd_unit *unit);

#endif
