#include "analysis/mix.h"

typedef struct {
    gfxd_register_set holds_sgprs; /* VGPRs that have had a lane written */
    int scratch_resource;          /* the first SGPR of scratch's buffer descriptor, or -1 */
    bool resource_may_move;
} spill_state;

typedef struct {
    gfxd_access_count access; /* of no bytes if it is none */
    gfxd_spill_kind spill;    /* GFXD_SPILL_KINDS if it is none */
} traits;

static bool is_vector(const gfxd_operand *o) {
    return o->is.kind == GFXD_OPERAND_VGPR || o->is.kind == GFXD_OPERAND_AGPR;
}

static bool is_scalar(const gfxd_operand *o) {
    return o->is.kind == GFXD_OPERAND_SGPR || o->is.kind == GFXD_OPERAND_TTMP ||
           o->is.kind == GFXD_OPERAND_VCC;
}

static unsigned bytes_of(const gfxd_operand *o) {
    const unsigned typed = (unsigned)o->shape.type.bytes * o->shape.type.lanes;
    return typed && typed < 4 ? typed : 4U * o->is.count;
}

/* What is stored stands before the address and the descriptor, or else after the address. */
static unsigned stored_bytes(const gfxd_encoding *instruction) {
    const gfxd_operand *o = instruction->operands;
    const unsigned count = instruction->operand_count;
    if (count < 2)
        return 0;
    switch (instruction->category) {
    case GFXD_CLASS_SMEM:
        return is_scalar(&o[0]) && is_scalar(&o[1]) && count > 2 ? bytes_of(&o[0]) : 0;
    case GFXD_CLASS_BUFFER:
    case GFXD_CLASS_IMAGE:
        return is_vector(&o[0]) && !is_scalar(&o[1]) ? bytes_of(&o[0]) : 0;
    default:
        return (is_vector(&o[1]) ? bytes_of(&o[1]) : 0) +
               (count > 2 && is_vector(&o[2]) ? bytes_of(&o[2]) : 0);
    }
}

static gfxd_access_count access_of(const gfxd_encoding *instruction) {
    const uint8_t category = instruction->category;
    if (category < GFXD_CLASS_SMEM || category > GFXD_CLASS_LDS || instruction->operand_count < 2)
        return (gfxd_access_count){0};
    const gfxd_operand *result = &instruction->operands[0];
    /* Where a swap's result shares its registers with the two sources, it fills half of them. */
    const unsigned parts =
        (result->shape.role & GFXD_ROLE_READ) && gfxd_has(instruction, GFXD_PROPERTY_COMPARE_SWAP) ? 2 : 1;
    if (result->shape.role & GFXD_ROLE_WRITE)
        return (gfxd_access_count){category, GFXD_LOAD, (uint16_t)(bytes_of(result) / parts)};
    return (gfxd_access_count){category, GFXD_STORE, (uint16_t)stored_bytes(instruction)};
}

/* Before flat scratch, it is a buffer whose descriptor arrives in s[0:3]. A kernel may move that at once. */
static spill_state state_at_start(const gfxd_kernel *kernel) {
    const bool has_buffer =
        !kernel ||
        (kernel->descriptor &&
         gfxd_descriptor_value(kernel->descriptor, "enable_sgpr_private_segment_buffer") &&
         (kernel->value[GFXD_KERNEL_SCRATCH_BYTES] || kernel->value[GFXD_KERNEL_DYNAMIC_STACK] == 1));
    return (spill_state){.scratch_resource = has_buffer ? 0 : -1, .resource_may_move = has_buffer && kernel};
}

static void follow_resource(spill_state *p, const gfxd_encoding *instruction) {
    const gfxd_operand *o = instruction->operands;
    if (!p->resource_may_move || instruction->operand_count < 2 || o[0].is.kind != GFXD_OPERAND_SGPR ||
        !(o[0].shape.role & GFXD_ROLE_WRITE))
        return;
    if (instruction->category == GFXD_CLASS_SALU && instruction->operand_count == 2 &&
        o[1].is.kind == GFXD_OPERAND_SGPR && !o[1].is.index)
        p->scratch_resource = o[0].is.index;
    p->resource_may_move = !p->scratch_resource && o[0].is.index;
}

static traits traits_of(spill_state *p, const gfxd_encoding *instruction) {
    const gfxd_operand *o = instruction->operands;
    traits t = {access_of(instruction), GFXD_SPILL_KINDS};
    follow_resource(p, instruction);
    if (t.access.bytes && (t.access.category == GFXD_CLASS_SCRATCH ||
                           (t.access.category == GFXD_CLASS_BUFFER && instruction->operand_count > 2 &&
                            o[2].is.kind == GFXD_OPERAND_SGPR && o[2].is.index == p->scratch_resource)))
        t.spill = t.access.direction == GFXD_LOAD ? GFXD_SCRATCH_LOADS : GFXD_SCRATCH_STORES;
    if (gfxd_spill_lane(instruction) == GFXD_NO_INDEX)
        return t;
    if (is_vector(&o[0])) {
        gfxd_set_add(&p->holds_sgprs, (unsigned)o[0].is.index, 1);
        t.spill = GFXD_SGPR_SPILLS;
    } else if (gfxd_set_has(&p->holds_sgprs, (unsigned)o[1].is.index)) {
        t.spill = GFXD_SGPR_RELOADS;
    }
    return t;
}

static uint32_t rank_of(gfxd_access_count a) {
    return (uint32_t)a.category << 24 | (uint32_t)a.direction << 16 | a.bytes;
}

static bool count_access(gfxd_tally *t, gfxd_access_count access, gfxd_arena *arena, gfxd_error *err) {
    size_t at = 0;
    while (at < t->access_count && rank_of(t->accesses[at]) < rank_of(access))
        at++;
    if (at == t->access_count || rank_of(t->accesses[at]) != rank_of(access)) {
        t->accesses = gfxd_arena_grow(arena, t->accesses, t->access_count, sizeof access, err);
        if (!t->accesses)
            return false;
        memmove(t->accesses + at + 1, t->accesses + at, (t->access_count++ - at) * sizeof access);
        t->accesses[at] = access;
    }
    t->accesses[at].count++;
    return true;
}

static bool count(gfxd_tally *tally, const gfxd_encoding *instruction, traits t, gfxd_arena *arena,
                  gfxd_error *err) {
    if (instruction->as.is_data) {
        tally->undecoded++;
        return true;
    }
    tally->instructions++;
    tally->classes[instruction->category]++;
    if (t.spill != GFXD_SPILL_KINDS)
        tally->spills[t.spill]++;
    return !t.access.bytes || count_access(tally, t.access, arena, err);
}

static bool count_block(gfxd_mix *mix, gfxd_function *f, const gfxd_block *block, spill_state *spills) {
    for (uint32_t i = block->first; i <= gfxd_last_of(block); i++) {
        const gfxd_encoding *instruction = f->insns[i].is;
        const traits t = traits_of(spills, instruction);
        if (!count(&mix->whole, instruction, t, &f->arena, f->err))
            return false;
        if (block->loop == GFXD_NO_INDEX)
            continue;
        if (!count(&mix->loops[block->loop].tally, instruction, t, &f->arena, f->err))
            return false;
        if (t.spill != GFXD_SPILL_KINDS)
            mix->spills_in_loops[t.spill]++;
    }
    return true;
}

bool gfxd_mix_count(gfxd_mix *mix, gfxd_function *f) {
    if (!gfxd_function_build(f, GFXD_LOOPS))
        return false;
    *mix = (gfxd_mix){.loops = gfxd_arena_alloc(&f->arena, f->loop_count, sizeof *mix->loops, f->err)};
    if (!mix->loops)
        return false;
    for (uint32_t i = 0; i < f->loop_count; i++)
        mix->loops[i] = (gfxd_loop_mix){f->blocks[f->loops[i].header].address, f->loops[i].depth};
    spill_state spills = state_at_start(f->region->kernel);
    for (uint32_t i = 0; i < f->block_count; i++)
        if (!count_block(mix, f, &f->blocks[i], &spills))
            return false;
    for (uint32_t i = 0; i < f->loop_count; i++)
        if (f->loops[i].is_innermost)
            mix->loops[mix->loop_count++] = mix->loops[i];
    return true;
}

static void *copy_of(const void *items, size_t count, size_t size, gfxd_arena *arena, gfxd_error *err) {
    void *copy = gfxd_arena_alloc(arena, count, size, err);
    return copy && count ? memcpy(copy, items, count * size) : copy;
}

static bool own_accesses(gfxd_tally *t, gfxd_arena *arena, gfxd_error *err) {
    t->accesses = copy_of(t->accesses, t->access_count, sizeof *t->accesses, arena, err);
    return t->accesses;
}

gfxd_mix *gfxd_mix_copy(const gfxd_mix *mix, gfxd_arena *arena, gfxd_error *err) {
    gfxd_mix *copy = copy_of(mix, 1, sizeof *mix, arena, err);
    if (!copy || !own_accesses(&copy->whole, arena, err))
        return NULL;
    copy->loops = copy_of(mix->loops, mix->loop_count, sizeof *mix->loops, arena, err);
    for (size_t i = 0; copy->loops && i < mix->loop_count; i++)
        if (!own_accesses(&copy->loops[i].tally, arena, err))
            return NULL;
    return copy->loops ? copy : NULL;
}
