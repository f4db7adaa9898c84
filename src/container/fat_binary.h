/* Bundles that follow one another, plain or compressed, with zeros between them: a .hip_fatbin section, or a
 * file of its own. Their sizes lead from one to the next, since a payload can hold a magic too. */
#ifndef GFXD_CONTAINER_FAT_BINARY_H
#define GFXD_CONTAINER_FAT_BINARY_H

#include "container/format.h"

gfxd_format_walker gfxd_walk_bundles;

#endif
