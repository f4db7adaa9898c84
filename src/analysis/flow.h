/* The control-flow graph of a function: basic blocks, their edges, and loops. */
#ifndef GFXD_ANALYSIS_FLOW_H
#define GFXD_ANALYSIS_FLOW_H

#include "listing/function.h"

#define GFXD_NO_INDEX UINT32_MAX

/* clang-format off */
#define GFXD_EXITS(X) \
    X(FALL_THROUGH, "fall-through") X(BRANCH, "branch") X(JUMP, "jump") X(LONG_JUMP, "long-jump") \
    X(LOCAL_CALL, "local-call") X(END, "end") X(RETURN, "return") X(OUTSIDE, "outside") \
    X(INDIRECT, "indirect") X(RUNS_OFF, "runs-off")
#define GFXD_AS_EXIT(id, word) GFXD_EXIT_##id,
typedef enum { GFXD_EXITS(GFXD_AS_EXIT) } gfxd_exit;
/* clang-format on */

enum { GFXD_EDGE_NEXT, GFXD_EDGE_TAKEN, GFXD_EDGE_COUNT };

typedef struct {
    uint64_t address, end;
    const gfxd_label *label; /* or NULL */
    gfxd_exit exit;
    gfxd_reference leaves_by;     /* where its last instruction leads, if that is known */
    uint32_t to[GFXD_EDGE_COUNT]; /* blocks, or GFXD_NO_INDEX */
    uint32_t first_edge_in;       /* see gfxd_edge_source */
    uint32_t next_edge_in[GFXD_EDGE_COUNT];
    uint32_t loop; /* the innermost that it is in, or GFXD_NO_INDEX */
    bool is_reached;
} gfxd_block;

typedef struct {
    uint32_t header; /* a block */
    uint32_t parent; /* a loop, or GFXD_NO_INDEX */
    uint32_t depth;  /* from 1 */
    bool is_innermost;
    bool is_irreducible; /* it can be entered elsewhere than at its header */
} gfxd_loop;

typedef struct {
    const gfxd_function *function;
    gfxd_block *blocks; /* in address order; they cover the code but for its padding */
    uint32_t block_count;
    uint32_t *postorder; /* of all blocks */
    gfxd_loop *loops;    /* in the order of their headers */
    uint32_t loop_count;
} gfxd_flow;

/* For a function that has been analysed. Data has no blocks. Fails for lack of memory. */
bool gfxd_flow_build(gfxd_flow *flow, const gfxd_function *function, gfxd_arena *arena, gfxd_error *err);

/* An edge is its block's index times GFXD_EDGE_COUNT, plus its place in `to`. */
static inline uint32_t gfxd_edge_source(uint32_t edge) {
    return edge / GFXD_EDGE_COUNT;
}

/* The next edge into the same block, or GFXD_NO_INDEX. */
static inline uint32_t gfxd_edge_after(const gfxd_flow *flow, uint32_t edge) {
    return flow->blocks[gfxd_edge_source(edge)].next_edge_in[edge % GFXD_EDGE_COUNT];
}

static inline uint32_t gfxd_block_depth(const gfxd_flow *flow, uint32_t block) {
    const uint32_t loop = flow->blocks[block].loop;
    return loop == GFXD_NO_INDEX ? 0 : flow->loops[loop].depth;
}

static inline bool gfxd_block_is_header(const gfxd_flow *flow, uint32_t block) {
    const uint32_t loop = flow->blocks[block].loop;
    return loop != GFXD_NO_INDEX && flow->loops[loop].header == block;
}

static inline bool gfxd_is_unresolved_jump(const gfxd_block *block, const gfxd_step *step) {
    return block->exit == GFXD_EXIT_INDIRECT && step->address + step->line.is.size == block->end;
}

/* Whether the edge leads back to the header of a loop that `from` is in. */
bool gfxd_edge_repeats(const gfxd_flow *flow, uint32_t from, uint32_t to);

/* The steps of a function, each with its block. */
typedef struct {
    const gfxd_flow *flow;
    gfxd_steps steps;
    uint32_t block;
} gfxd_flow_steps;

static inline gfxd_flow_steps gfxd_flow_steps_start(const gfxd_flow *flow) {
    return (gfxd_flow_steps){flow, gfxd_steps_start(flow->function)};
}

static inline bool gfxd_flow_steps_next(gfxd_flow_steps *s, gfxd_step *step) {
    if (s->block == s->flow->block_count || !gfxd_steps_next(&s->steps, step))
        return false;
    s->block += step->address >= s->flow->blocks[s->block].end;
    return s->block < s->flow->block_count;
}

#endif
