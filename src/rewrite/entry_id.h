/* Respelling the id of a bundle's entry for the readers of compressed bundles. */
#ifndef GFXD_REWRITE_ENTRY_ID_H
#define GFXD_REWRITE_ENTRY_ID_H

#include "base/arena.h"
#include "target/target.h"

/* Those readers are newer than some of the ids that plain bundles have. They refuse a whole bundle for an id
 * of fewer than five parts, and find code only under a triple of four and the kinds hip and hipv4. Returns
 * `id` itself if it needs no change. */
const char *gfxd_modern_entry_id(const char *id, const gfxd_target *target, gfxd_arena *arena,
                                 gfxd_error *err);

#endif
