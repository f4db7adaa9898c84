/* Labels, basic blocks and edges, from what is known of where each transfer of control leads. */
#ifndef GFXD_PROGRAM_BLOCKS_H
#define GFXD_PROGRAM_BLOCKS_H

#include "program/function.h"

/* A branch, a jump, a call or an end. */
typedef struct {
    uint32_t index;    /* of the instruction */
    gfxd_exit exit;    /* GFXD_EXIT_FALL_THROUGH for a call of another function, which ends no block */
    uint32_t *targets; /* instructions of this function, in order */
    uint32_t target_count;
    int16_t return_sgpr; /* for a jump to the address that a local call has left: where the call left it. Else
                            -1 */
    bool is_followed;    /* a local call, all of whose paths back are known */
    bool is_given_up;    /* it was resolved, and then turned out to have other targets too */
} gfxd_transfer;

typedef struct {
    gfxd_transfer *items; /* in address order */
    uint32_t count;
} gfxd_transfers;

/* Builds them anew, in `arena`. Fails for lack of memory. */
bool gfxd_build_blocks(gfxd_function *f, gfxd_transfers transfers, gfxd_arena *arena);

#endif
