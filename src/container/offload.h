/* LLVM's offload binaries, versions 1 and 2, which OpenMP and clang's new driver write. */
#ifndef GFXD_CONTAINER_OFFLOAD_H
#define GFXD_CONTAINER_OFFLOAD_H

#include "container/bundle.h"

/* The one at the start of the member's range. */
gfxd_extent gfxd_walk_offload_binary(gfxd_walker *walker, const gfxd_member *bundle);

/* Whether more than the magic looks like one. */
gfxd_format_test gfxd_is_offload_binary;

/* An offload binary of one image, at the start of `range`. Returns its size, or 0 and an error. */
uint64_t gfxd_offload_read_entry(gfxd_range range, gfxd_bundle_entry *entry, gfxd_arena *arena,
                                 gfxd_error *err);

#endif
