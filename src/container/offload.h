/* LLVM's offload binaries, versions 1 and 2, which OpenMP and clang's new driver write. */
#ifndef GFXD_CONTAINER_OFFLOAD_H
#define GFXD_CONTAINER_OFFLOAD_H

#include "container/bundle.h"
#include "container/search.h"

/* All that follow one another in the member's range. */
gfxd_format_walker gfxd_walk_offload_binaries;
/* The one at the start of the member's range. */
gfxd_extent gfxd_walk_offload_binary(gfxd_walker *walker, const gfxd_member *bundle);

extern const gfxd_signature gfxd_offload_signature;

/* An offload binary of one image, at the start of `range`. Returns its size, or 0 and an error. */
uint64_t gfxd_offload_read_entry(gfxd_range range, gfxd_bundle_entry *entry, gfxd_arena *arena,
                                 gfxd_error *err);

#endif
