/* Finding GPU code in data of no known format. A signature counts only with a sound header after it. */
#ifndef GFXD_CONTAINER_SCAN_H
#define GFXD_CONTAINER_SCAN_H

#include "container/format.h"

/* Walks each code object, bundle and offload binary in the member's range. */
gfxd_format_walker gfxd_scan;
/* Opens it as a zip file if it ends as one, and otherwise scans it. */
gfxd_format_walker gfxd_walk_unknown;

/* For going on after damage: the offset of the next one at or after `from`, or else the range's size. */
uint64_t gfxd_find_bundle(gfxd_range range, uint64_t from);
/* The same for anything that the scan would walk. */
uint64_t gfxd_find_any(gfxd_range range, uint64_t from);

#endif
