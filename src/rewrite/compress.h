/* Writing a compressed bundle. */
#ifndef GFXD_REWRITE_COMPRESS_H
#define GFXD_REWRITE_COMPRESS_H

#include "rewrite/patchwork.h"

/* More releases of HIP read this version than any other. The next is for bundles of 4 GiB and more. */
enum { GFXD_USUAL_CCOB_VERSION = 2 };

/* With zstd, in `version` or the first later one that can hold it. It takes much longer over one that would
 * otherwise have more than `wished_size` bytes. The result has no use for the sources of `plain`. */
gfxd_patchwork gfxd_compress_bundle(const gfxd_patchwork *plain, unsigned version, uint64_t wished_size);

#endif
