/* Writing a compressed bundle. */
#ifndef GFXD_REWRITE_COMPRESS_H
#define GFXD_REWRITE_COMPRESS_H

#include "rewrite/piece_table.h"

/* More releases of HIP read this version than any other. The next is for bundles of 4 GiB and more. */
enum { GFXD_USUAL_CCOB_VERSION = 2 };

/* With zstd, in `version` or the first later one that can hold it. If the result is larger than `size_goal`,
 * it tries again at a much slower level. The result does not refer to the sources of `plain`. */
gfxd_piece_table gfxd_compress_bundle(const gfxd_piece_table *plain, unsigned version, uint64_t size_goal);

#endif
