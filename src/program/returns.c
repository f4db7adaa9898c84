#include "program/returns.h"

#include "base/number.h"
#include "program/dataflow.h"

#include <stdlib.h>

/* A caller leaves the return address in this SGPR and the next. */
enum { LLVM_RETURN_SGPR = 30, GCC_RETURN_SGPR = 18 };

/* The blocks that may be visited, for each of the function's, to match local calls with their returns. */
enum { VISITS_A_BLOCK = 64, SPARE_VISITS = 1 << 16 };

/* LLVM's code may make a tail call through GCC's pair, so that pair must still hold what it held at the
 * start. */
typedef struct {
    bool is_intact[2];
    uint32_t saved_in[2]; /* a lane of a VGPR, or GFXD_NO_INDEX */
} return_address;

static void start_intact(void *context, uint32_t block, void *state) {
    (void)context, (void)block;
    *(return_address *)state = (return_address){{true, true}, {GFXD_NO_INDEX, GFXD_NO_INDEX}};
}

static bool names(const gfxd_operand *o, int sgpr) {
    return o->is.kind == GFXD_OPERAND_SGPR && o->is.index <= sgpr && sgpr < o->is.index + o->is.count;
}

static void follow_half(return_address *r, unsigned half, const gfxd_encoding *d) {
    const int sgpr = GCC_RETURN_SGPR + (int)half;
    const uint32_t lane = gfxd_spill_lane(d);
    if (lane != GFXD_NO_INDEX && names(&d->operands[1], sgpr) && r->is_intact[half])
        r->saved_in[half] = lane;
    for (const gfxd_operand *o = d->operands; o < d->operands + d->operand_count; o++)
        if ((o->shape.role & GFXD_ROLE_WRITE) && names(o, sgpr))
            r->is_intact[half] = lane != GFXD_NO_INDEX && lane == r->saved_in[half];
}

static void follow_block(void *context, uint32_t block, void *state) {
    const gfxd_function *f = *(const gfxd_function **)context;
    for (uint32_t i = f->blocks[block].first; i <= gfxd_last_of(&f->blocks[block]); i++)
        for (unsigned half = 0; half < 2; half++)
            follow_half(state, half, f->insns[i].is);
}

static bool join_intact(void *context, void *into, const void *from) {
    (void)context;
    return_address *a = into;
    const return_address *b = from, before = *a;
    bool has_changed = false;
    for (unsigned half = 0; half < 2; half++) {
        a->is_intact[half] &= b->is_intact[half];
        a->saved_in[half] = a->saved_in[half] == b->saved_in[half] ? a->saved_in[half] : GFXD_NO_INDEX;
        has_changed |=
            a->is_intact[half] != before.is_intact[half] || a->saved_in[half] != before.saved_in[half];
    }
    return has_changed;
}

static bool jumps_through(const gfxd_function *f, const gfxd_transfer *t, int sgpr) {
    const gfxd_encoding *d = f->insns[t->index].is;
    return t->exit == GFXD_EXIT_INDIRECT && d->operand_count == 1 &&
           d->operands[0].is.kind == GFXD_OPERAND_SGPR && d->operands[0].is.index == sgpr;
}

static bool find_own_returns(const gfxd_function *f, gfxd_transfers transfers, gfxd_arena *arena) {
    static const gfxd_dataflow problem = {sizeof(return_address), .start = start_intact,
                                          .transfer = follow_block, .join = join_intact};
    const return_address *inputs = NULL;
    for (gfxd_transfer *t = transfers.items; t < transfers.items + transfers.count; t++) {
        bool returns = jumps_through(f, t, LLVM_RETURN_SGPR);
        if (jumps_through(f, t, GCC_RETURN_SGPR)) {
            inputs = inputs ? inputs : gfxd_solve(f, &problem, (void *)&f, arena);
            if (!inputs)
                return false;
            const uint32_t block = gfxd_block_of(f, t->index);
            return_address at_end = inputs[block];
            follow_block((void *)&f, block, &at_end);
            returns = at_end.is_intact[0] && at_end.is_intact[1];
        }
        t->exit = returns ? GFXD_EXIT_RETURN : t->exit;
    }
    return true;
}

typedef struct {
    const gfxd_function *f;
    gfxd_transfers transfers;
    gfxd_arena *arena;
    uint32_t *stack;
    uint32_t *met_by; /* for each block, the last call that has reached it */
    uint64_t visits, most_visits;
} matcher;

static int compare_with_transfer(const void *index, const void *transfer) {
    return gfxd_compare(*(const uint32_t *)index, ((const gfxd_transfer *)transfer)->index);
}

static void push(const matcher *m, const gfxd_transfer *call, uint32_t block, size_t *height) {
    if (m->met_by[block] != call->index)
        m->stack[(*height)++] = block;
    m->met_by[block] = call->index;
}

/* Walks the subroutines of a call, past any calls of their own, and leads their returns to just after it. */
static bool match_call(matcher *m, gfxd_transfer *call) {
    const gfxd_function *f = m->f;
    size_t height = 0;
    bool has_return = false, has_other_exit = false;
    for (uint32_t i = 0; i < call->target_count; i++)
        push(m, call, gfxd_block_of(f, call->targets[i]), &height);
    while (height && m->visits++ < m->most_visits) {
        const gfxd_block *block = &f->blocks[m->stack[--height]];
        for (uint32_t i = block->first_edge; i < block->first_edge + block->edge_count; i++)
            if (f->edges[i].kind != GFXD_EDGE_CALL)
                push(m, call, f->edges[i].to, &height);
        has_other_exit |= block->exit == GFXD_EXIT_OUTSIDE || block->exit == GFXD_EXIT_RUNS_OFF;
        if (block->exit != GFXD_EXIT_INDIRECT)
            continue;
        gfxd_transfer *jump = bsearch(&(uint32_t){gfxd_last_of(block)}, m->transfers.items,
                                      m->transfers.count, sizeof *jump, compare_with_transfer);
        if (jump->return_sgpr != f->insns[call->index].is->operands[0].is.index) {
            has_other_exit = true;
            continue;
        }
        jump->targets =
            gfxd_arena_grow(m->arena, jump->targets, jump->target_count, sizeof *jump->targets, f->err);
        if (!jump->targets)
            return false;
        jump->targets[jump->target_count++] = call->index + 1;
        has_return = true;
    }
    call->is_followed = has_return && !has_other_exit;
    return true;
}

static bool find_local_returns(const gfxd_function *f, gfxd_transfers transfers, gfxd_arena *arena) {
    matcher m = {f,
                 transfers,
                 arena,
                 gfxd_arena_alloc(arena, f->block_count, sizeof *m.stack, f->err),
                 gfxd_arena_alloc(arena, f->block_count, sizeof *m.met_by, f->err),
                 .most_visits = (uint64_t)f->block_count * VISITS_A_BLOCK + SPARE_VISITS};
    if (!m.stack || !m.met_by)
        return false;
    memset(m.met_by, UINT8_MAX, f->block_count * sizeof *m.met_by);
    for (gfxd_transfer *t = transfers.items; t < transfers.items + transfers.count; t++)
        if (t->exit == GFXD_EXIT_LOCAL_CALL && t->index + 1 < f->count && !match_call(&m, t))
            return false;
    /* A return with only some of its edges would mislead, so then all stay unresolved. */
    const bool is_whole = m.visits <= m.most_visits;
    for (gfxd_transfer *t = transfers.items; t < transfers.items + transfers.count; t++) {
        t->is_followed &= is_whole;
        if (t->exit != GFXD_EXIT_INDIRECT || !t->target_count)
            continue;
        t->exit = is_whole ? GFXD_EXIT_LOCAL_RETURN : GFXD_EXIT_INDIRECT;
        t->target_count = is_whole ? t->target_count : 0;
    }
    return true;
}

bool gfxd_find_returns(const gfxd_function *f, gfxd_transfers transfers, gfxd_arena *arena) {
    bool has_local_return = false;
    for (uint32_t i = 0; i < transfers.count; i++)
        has_local_return |= transfers.items[i].return_sgpr >= 0;
    return (!has_local_return || find_local_returns(f, transfers, arena)) &&
           (f->region->kernel || find_own_returns(f, transfers, arena));
}
