#include "program/constants.h"

#include "program/dataflow.h"

enum { SGPRS = GFXD_REGISTER_COUNT - GFXD_FIRST_SGPR };

/* Most blocks change nothing, so states share their halves, which never change. */
typedef struct {
    const gfxd_known_half *halves;
    size_t count;
} knowledge;

typedef struct {
    uint64_t words[SGPRS / 64];
} sgpr_set;

typedef struct {
    const gfxd_function *f;
    gfxd_arena arena;
    const sgpr_set *written_after; /* from the start of each block on; NULL with no local calls */
    gfxd_use_visitor *visit;       /* NULL until the states are settled */
    void *context;
    bool has_failed;
} tracer;

static void start_unwritten(void *context, uint32_t block, void *state) {
    (void)context, (void)block;
    *(sgpr_set *)state = (sgpr_set){{0}};
}

static void add_writes(void *context, uint32_t block, void *state) {
    const gfxd_function *f = ((const tracer *)context)->f;
    sgpr_set *written = state;
    for (uint32_t i = f->blocks[block].first; i <= gfxd_last_of(&f->blocks[block]); i++) {
        const gfxd_encoding *d = f->insns[i].is;
        for (const gfxd_operand *o = d->operands; o < d->operands + d->operand_count; o++)
            if ((o->shape.role & GFXD_ROLE_WRITE) && o->is.kind == GFXD_OPERAND_SGPR)
                for (int r = o->is.index; r < o->is.index + o->is.count && r < SGPRS; r++)
                    written->words[r / 64] |= UINT64_C(1) << r % 64;
    }
}

static bool join_writes(void *context, void *into, const void *from) {
    (void)context;
    uint64_t *a = ((sgpr_set *)into)->words, added = 0;
    for (size_t i = 0; i < SGPRS / 64; i++) {
        added |= ((const sgpr_set *)from)->words[i] & ~a[i];
        a[i] |= ((const sgpr_set *)from)->words[i];
    }
    return added;
}

/* What a local subroutine may write is not known after it, and the return address is spent. To merge what all
 * its callers know would lose much more. */
static void forget_after_call(const tracer *t, const gfxd_block *call, gfxd_known_registers *known) {
    const gfxd_function *f = t->f;
    const gfxd_referent left_in = f->insns[gfxd_last_of(call)].is->operands[0].is;
    if (left_in.kind == GFXD_OPERAND_SGPR)
        gfxd_forget(known, left_in.index, left_in.count);
    for (uint32_t i = call->first_edge; i < call->first_edge + call->edge_count; i++) {
        if (f->edges[i].kind != GFXD_EDGE_CALL)
            continue;
        const sgpr_set *written = &t->written_after[f->edges[i].to];
        for (size_t k = known->count; k--;) {
            const int sgpr = known->halves[k].sgpr;
            if (sgpr >= SGPRS || (written->words[sgpr / 64] >> sgpr % 64 & 1))
                gfxd_forget(known, sgpr, 1);
        }
    }
}

static void start_unknown(void *context, uint32_t block, void *state) {
    (void)context, (void)block;
    *(knowledge *)state = (knowledge){0};
}

/* Returns whether that has changed the state. */
static bool keep(tracer *t, knowledge *state, const gfxd_known_registers *known) {
    bool is_same = known->count == state->count;
    for (size_t i = 0; is_same && i < known->count; i++)
        is_same = gfxd_same_half(&known->halves[i], &state->halves[i]);
    if (is_same)
        return false;
    gfxd_known_half *halves = gfxd_arena_alloc(&t->arena, known->count, sizeof *halves, t->f->err);
    t->has_failed |= !halves;
    *state = (knowledge){halves, halves ? known->count : 0};
    for (size_t i = 0; i < state->count; i++)
        halves[i] = known->halves[i];
    return halves;
}

static void trace_block(void *context, uint32_t index, void *state) {
    tracer *t = context;
    const gfxd_function *f = t->f;
    const gfxd_block *block = &f->blocks[index];
    const knowledge *input = state;
    gfxd_known_registers known;
    known.is_carrying = false;
    known.low_sgpr = 0;
    for (known.count = 0; known.count < input->count; known.count++)
        known.halves[known.count] = input->halves[known.count];
    if (index && block[-1].exit == GFXD_EXIT_LOCAL_CALL)
        forget_after_call(t, block - 1, &known);
    for (uint32_t i = block->first; i <= gfxd_last_of(block); i++) {
        gfxd_address_use use;
        if (gfxd_follow_addresses(&known, f, i, &use) && t->visit)
            t->has_failed |= !t->visit(t->context, i, &use);
    }
    if (!t->visit)
        keep(t, state, &known);
}

/* The instructions of this function that the half may be the address of; none if it may be anything else. */
static gfxd_choice choice_of(const gfxd_function *f, const gfxd_known_half *half) {
    if (half->kind == GFXD_HOLDS_CHOICE)
        return *half->choice;
    const uint32_t index = half->kind == GFXD_HOLDS_ADDRESS ? gfxd_local_target(f, half->of) : GFXD_NO_INDEX;
    return (gfxd_choice){{index}, index != GFXD_NO_INDEX};
}

/* Paths that hold different addresses in the function give a choice among them. Returns false if they give
 * nothing. */
static bool widen(tracer *t, gfxd_known_half *half, const gfxd_known_half *other) {
    const gfxd_choice a = choice_of(t->f, half), b = choice_of(t->f, other);
    if (!a.count || !b.count || half->is_high != other->is_high)
        return false;
    gfxd_choice both = {.count = 0};
    for (uint32_t i = 0, k = 0; i < a.count || k < b.count;) {
        if (both.count == GFXD_MOST_CHOICES)
            return false;
        const uint32_t x = i < a.count ? a.targets[i] : GFXD_NO_INDEX,
                       y = k < b.count ? b.targets[k] : GFXD_NO_INDEX;
        both.targets[both.count++] = x < y ? x : y;
        i += x <= y;
        k += y <= x;
    }
    if (half->kind == GFXD_HOLDS_CHOICE && both.count == a.count)
        return true;
    gfxd_choice *kept = gfxd_arena_alloc(&t->arena, 1, sizeof *kept, t->f->err);
    t->has_failed |= !kept;
    if (!kept)
        return false;
    *kept = both;
    *half = (gfxd_known_half){.choice = kept, half->sgpr, GFXD_HOLDS_CHOICE, half->is_high};
    return true;
}

static bool join_known(void *context, void *into, const void *from) {
    const knowledge *a = into, *b = from;
    if (!a->count || a->halves == b->halves)
        return false;
    gfxd_known_registers both;
    both.count = 0;
    for (size_t i = 0; i < a->count; i++) {
        gfxd_known_half half = a->halves[i];
        const gfxd_known_half *other = gfxd_half_in(b->halves, b->count, half.sgpr);
        if (other && (gfxd_same_half(&half, other) || widen(context, &half, other)))
            both.halves[both.count++] = half;
    }
    return keep(context, into, &both);
}

static bool find_writes(tracer *t) {
    static const gfxd_dataflow problem = {sizeof(sgpr_set),         .is_backward = true,
                                          .steps_over_calls = true, .start = start_unwritten,
                                          .transfer = add_writes,   .join = join_writes};
    const gfxd_function *f = t->f;
    bool has_local_call = false;
    for (uint32_t i = 0; i < f->block_count; i++)
        has_local_call |= f->blocks[i].exit == GFXD_EXIT_LOCAL_CALL;
    if (!has_local_call)
        return true;
    sgpr_set *written = gfxd_solve(f, &problem, t, &t->arena);
    for (uint32_t i = 0; written && i < f->block_count; i++)
        add_writes(t, i, &written[i]);
    t->written_after = written;
    return written;
}

bool gfxd_trace_constants(const gfxd_function *f, bool heeds_unreached, gfxd_use_visitor *visit,
                          void *context) {
    const gfxd_dataflow problem = {
        sizeof(knowledge),      .steps_over_calls = true, .heeds_unreached = heeds_unreached,
        .start = start_unknown, .transfer = trace_block,  .join = join_known};
    tracer t = {f, .context = context};
    knowledge *inputs = find_writes(&t) ? gfxd_solve(f, &problem, &t, &t.arena) : NULL;
    t.visit = visit;
    for (uint32_t i = 0; inputs && !t.has_failed && i < f->block_count; i++)
        trace_block(&t, i, &inputs[i]);
    gfxd_arena_free(&t.arena);
    return inputs && !t.has_failed;
}
