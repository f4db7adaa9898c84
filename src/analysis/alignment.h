/* Which items two sequences have in common. */
#ifndef GFXD_ANALYSIS_ALIGNMENT_H
#define GFXD_ANALYSIS_ALIGNMENT_H

#include "base/arena.h"

#define GFXD_UNMATCHED SIZE_MAX

typedef struct {
    const uint64_t *items;
    size_t count;
} gfxd_sequence;

/* For each item of `a`, the index of its equal in `b` or GFXD_UNMATCHED. The indices rise. They are as many
 * as can be, unless the sequences differ in thousands of items. NULL if there is no memory. */
size_t *gfxd_align(gfxd_sequence a, gfxd_sequence b, gfxd_arena *arena, gfxd_error *err);

#endif
