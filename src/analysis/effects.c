#include "analysis/effects.h"

#include "base/text.h"

/* The calling convention passes values in the first VGPRs and SGPRs, and keeps the stack pointer in s32. */
enum { ARGUMENT_VGPRS = 32, ARGUMENT_SGPRS = 30, CONVENTION_SGPRS = 34, MOST_SYSTEM_SGPRS = 5, LANES = 64 };

typedef struct {
    gfxd_effects *effects;
    gfxd_arena *arena;
    gfxd_error *err;
    gfxd_register_set named;  /* so far, in address order */
    gfxd_register_set unread; /* written since the last call, and not read since */
    gfxd_register_set written, read_first_in_loop;
    bool is_in_loop, failed;
} collector;

/* These can only turn lanes off, if EXEC is among their sources. */
static const struct {
    gfxd_text mnemonic;
    bool inverts_second;
} narrowings[] = {
    {GFXD_TEXT("s_and_saveexec_b64")},
    {GFXD_TEXT("s_and_saveexec_b32")},
    {GFXD_TEXT("s_andn1_saveexec_b64")},
    {GFXD_TEXT("s_andn1_saveexec_b32")},
    {GFXD_TEXT("s_and_not0_saveexec_b64")},
    {GFXD_TEXT("s_and_not0_saveexec_b32")},
    {GFXD_TEXT("s_andn1_wrexec_b64")},
    {GFXD_TEXT("s_andn1_wrexec_b32")},
    {GFXD_TEXT("s_and_not0_wrexec_b64")},
    {GFXD_TEXT("s_and_not0_wrexec_b32")},
    {GFXD_TEXT("s_and_b64")},
    {GFXD_TEXT("s_and_b32")},
    {GFXD_TEXT("s_andn2_b64"), true},
    {GFXD_TEXT("s_andn2_b32"), true},
    {GFXD_TEXT("s_and_not1_b64"), true},
    {GFXD_TEXT("s_and_not1_b32"), true},
};

static bool is_exec(const gfxd_operand *operand) {
    return operand->is.kind == GFXD_OPERAND_EXEC;
}

static uint32_t home_of(const gfxd_operand *operand) {
    if (operand->is.kind == GFXD_OPERAND_SGPR)
        return (uint32_t)operand->is.index;
    return operand->is.kind == GFXD_OPERAND_VCC ? GFXD_HOME_VCC : GFXD_HOME_NONE;
}

uint32_t gfxd_lane_home(const gfxd_instruction *instruction) {
    const gfxd_operand *o = instruction->operands;
    if (instruction->operand_count != 3 || o[2].is.kind != GFXD_OPERAND_INTEGER)
        return GFXD_HOME_NONE;
    const bool writes = gfxd_text_is(gfxd_mnemonic(instruction), "v_writelane_b32");
    const gfxd_referent vgpr = o[writes ? 0 : 1].is;
    if (vgpr.kind != GFXD_OPERAND_VGPR ||
        !(writes || gfxd_text_is(gfxd_mnemonic(instruction), "v_readlane_b32")))
        return GFXD_HOME_NONE;
    return GFXD_HOME_FIRST_LANE + (uint32_t)vgpr.index * LANES + (uint32_t)o[2].is.index % LANES;
}

static bool narrows(const gfxd_instruction *instruction, bool reads_exec) {
    for (size_t i = 0; reads_exec && i < GFXD_COUNT(narrowings); i++)
        if (gfxd_text_equal(gfxd_mnemonic(instruction), narrowings[i].mnemonic))
            return !narrowings[i].inverts_second || is_exec(&instruction->operands[1]);
    return instruction->opcode->category == GFXD_CLASS_VALU;
}

static bool fills(const gfxd_instruction *instruction) {
    const gfxd_operand *o = instruction->operands;
    return instruction->operand_count == 2 && is_exec(&o[0]) && o[1].is.kind == GFXD_OPERAND_INTEGER &&
           o[1].is.index == -1 &&
           (gfxd_text_is(gfxd_mnemonic(instruction), "s_mov_b64") ||
            (gfxd_text_is(gfxd_mnemonic(instruction), "s_mov_b32") && !o[0].is.index &&
             gfxd_isa_wave_size(instruction->isa) == 32));
}

/* Such a mask may turn on lanes that have been off since EXEC was last whole. */
static bool sets_constant_bits(const gfxd_instruction *instruction) {
    const gfxd_referent from = instruction->operands[1].is;
    return instruction->operand_count == 2 && gfxd_text_starts(gfxd_mnemonic(instruction), "s_mov_b") &&
           (from.kind == GFXD_OPERAND_LITERAL || (from.kind == GFXD_OPERAND_INTEGER && from.index));
}

static void trace_masks(gfxd_effect *e, const gfxd_instruction *instruction) {
    const bool saves_exec = instruction->opcode->writes >> GFXD_IMPLICIT_EXEC & 1;
    bool reads_exec = instruction->opcode->reads >> GFXD_IMPLICIT_EXEC & 1, writes_exec = saves_exec;
    bool reads_result = false;
    uint32_t source = GFXD_HOME_NONE;
    for (const gfxd_operand *o = instruction->operands;
         o < instruction->operands + instruction->operand_count; o++) {
        const uint32_t home = home_of(o);
        reads_exec |= is_exec(o) && (o->shape.role & GFXD_ROLE_READ);
        writes_exec |= is_exec(o) && (o->shape.role & GFXD_ROLE_WRITE);
        if (home != GFXD_HOME_NONE && (o->shape.role & GFXD_ROLE_WRITE)) {
            e->result_home = home;
            e->result_count = home == GFXD_HOME_VCC ? 1 : o->is.count;
        }
        if (home != GFXD_HOME_NONE && (o->shape.role & GFXD_ROLE_READ)) {
            source = home;
            reads_result |= home == e->result_home;
        }
    }
    const uint32_t lane = gfxd_lane_home(instruction);
    if (lane != GFXD_HOME_NONE && instruction->operands[0].is.kind == GFXD_OPERAND_VGPR) {
        e->result_home = lane;
        e->result_count = 1;
        e->made_from = source;
    } else if (lane != GFXD_HOME_NONE) {
        e->made_from = lane;
    } else if (sets_constant_bits(instruction)) {
        e->made_from = GFXD_HOME_EXEC;
    } else if (instruction->opcode->category == GFXD_CLASS_SALU && !saves_exec) {
        e->made_from = reads_result ? e->result_home : reads_exec ? GFXD_HOME_NONE : source;
    }
    if (!writes_exec)
        return;
    e->exec = fills(instruction) ? GFXD_EXEC_FILLS : GFXD_EXEC_CHANGES;
    /* To save EXEC and set it from a constant is to work on all lanes for a moment, and ends no branch. */
    if (!narrows(instruction, reads_exec))
        e->restores_from = source != GFXD_HOME_NONE || saves_exec ? source : GFXD_HOME_EXEC;
}

static void add_access(collector *c, gfxd_effect *e, unsigned first, unsigned count, unsigned how) {
    gfxd_effects *all = c->effects;
    gfxd_access *accesses =
        gfxd_arena_grow(c->arena, all->accesses, all->access_count, sizeof *accesses, c->err);
    c->failed |= !accesses;
    if (!accesses)
        return;
    all->accesses = accesses;
    accesses[all->access_count++] = (gfxd_access){(uint16_t)first, (uint8_t)count, (uint8_t)how};
    e->access_count++;
}

/* SDWA says for itself, by the result's role, whether the rest of the register is kept. */
static bool writes_half(const gfxd_instruction *instruction, const gfxd_operand *o) {
    return instruction->opcode->category == GFXD_CLASS_VALU && o->is.kind == GFXD_OPERAND_VGPR &&
           o->shape.type.bytes * o->shape.type.lanes < 4 && !gfxd_has_modifier(instruction, "dst_unused");
}

static void add_operands(collector *c, gfxd_effect *e, const gfxd_instruction *instruction) {
    for (const gfxd_operand *o = instruction->operands;
         o < instruction->operands + instruction->operand_count; o++) {
        const gfxd_register_file file = gfxd_register_file_of(o);
        if (file == GFXD_REGISTER_FILES)
            continue;
        const unsigned first = gfxd_first_register(file) + (unsigned)o->is.index,
                       end = gfxd_first_register(file + 1);
        if (first >= end)
            continue;
        unsigned how = o->shape.role & GFXD_ROLE_READ ? GFXD_ACCESS_READS : 0;
        if (o->shape.role & GFXD_ROLE_WRITE)
            how |= GFXD_ACCESS_WRITES | (writes_half(instruction, o) ? 0 : GFXD_ACCESS_REPLACES);
        add_access(c, e, first, o->is.count < end - first ? o->is.count : end - first, how);
    }
}

/* A register that is first named to be read must have come from outside, unless a loop writes it later on. */
static void note_order(collector *c, const gfxd_effect *e) {
    const gfxd_access *all = c->effects->accesses;
    for (uint32_t i = e->first_access + e->access_count; i-- > e->first_access;) {
        const gfxd_access a = all[i];
        for (unsigned r = a.first; a.how == GFXD_ACCESS_READS && r < a.first + a.count; r++)
            if (!gfxd_set_has(&c->named, r))
                gfxd_set_add(c->is_in_loop ? &c->read_first_in_loop : &c->effects->inputs, r, 1);
        gfxd_set_add(&c->named, a.first, a.count);
        if (a.how & GFXD_ACCESS_WRITES) {
            gfxd_set_add(&c->unread, a.first, a.count);
            gfxd_set_add(&c->written, a.first, a.count);
        } else {
            gfxd_set_remove(&c->unread, a.first, a.count);
        }
    }
}

/* What has been written and not read since is taken to be meant for the other function. */
static void pass_values(collector *c, gfxd_effect *e) {
    for (unsigned i = 0; i < ARGUMENT_VGPRS; i++)
        if (gfxd_set_has(&c->unread, i))
            add_access(c, e, i, 1, GFXD_ACCESS_READS);
    for (unsigned i = GFXD_FIRST_SGPR; i < GFXD_FIRST_SGPR + ARGUMENT_SGPRS; i++)
        if (gfxd_set_has(&c->unread, i))
            add_access(c, e, i, 1, GFXD_ACCESS_READS);
    c->unread = (gfxd_register_set){{0}};
}

static void add_abi_inputs(gfxd_register_set *inputs, const gfxd_kernel *kernel) {
    uint64_t vgprs = ARGUMENT_VGPRS, sgprs = CONVENTION_SGPRS;
    if (kernel && kernel->descriptor) {
        vgprs = gfxd_descriptor_value(kernel->descriptor, "enable_vgpr_workitem_id") + 1;
        sgprs = gfxd_descriptor_value(kernel->descriptor, "user_sgpr_count") + MOST_SYSTEM_SGPRS;
    }
    gfxd_set_add(inputs, 0, (unsigned)vgprs);
    gfxd_set_add(inputs, GFXD_FIRST_SGPR, (unsigned)sgprs);
}

static void add_instruction(collector *c, gfxd_effect *e, const gfxd_instruction *instruction, bool leaves) {
    add_operands(c, e, instruction);
    note_order(c, e);
    trace_masks(e, instruction);
    const bool calls = instruction->opcode->category == GFXD_CLASS_CALL;
    if (calls || leaves)
        pass_values(c, e);
    if (calls)
        add_access(c, e, 0, ARGUMENT_VGPRS, GFXD_ACCESS_WRITES);
}

bool gfxd_effects_find(gfxd_effects *effects, const gfxd_flow *flow, gfxd_arena *arena, gfxd_error *err) {
    const gfxd_function *f = flow->function;
    /* Only the bytes before a symbol or the end can be a step of less than a word. */
    const uint64_t most = f->size_before_padding / 4 + f->region->symbols.count + 1;
    *effects = (gfxd_effects){
        gfxd_arena_alloc(arena, most, sizeof(gfxd_effect), err),
        .block_starts = gfxd_arena_alloc(arena, (uint64_t)flow->block_count + 1, sizeof(uint32_t), err)};
    collector c = {effects, arena, err, .failed = !effects->items || !effects->block_starts};
    add_abi_inputs(&effects->inputs, f->region->kernel);
    gfxd_step step;
    for (gfxd_flow_steps steps = gfxd_flow_steps_start(flow);
         !c.failed && gfxd_flow_steps_next(&steps, &step);) {
        const gfxd_block *block = &flow->blocks[steps.block];
        if (step.address == block->address)
            effects->block_starts[steps.block] = effects->count;
        c.is_in_loop = block->loop != GFXD_NO_INDEX;
        gfxd_effect *e = &effects->items[effects->count++];
        *e = (gfxd_effect){effects->access_count, GFXD_HOME_NONE, GFXD_HOME_NONE, GFXD_HOME_NONE,
                           .size = step.line.is.size};
        const bool leaves = step.address + e->size == block->end &&
                            (block->exit == GFXD_EXIT_RETURN || block->exit == GFXD_EXIT_OUTSIDE ||
                             block->exit == GFXD_EXIT_INDIRECT);
        gfxd_instruction instruction;
        if (gfxd_step_decode(f, &step, &instruction))
            add_instruction(&c, e, &instruction, leaves);
        else
            effects->undecoded++;
    }
    for (unsigned i = 0; i < GFXD_SET_WORDS; i++)
        effects->inputs.words[i] |= c.read_first_in_loop.words[i] & ~c.written.words[i];
    if (!c.failed)
        effects->block_starts[flow->block_count] = effects->count;
    return !c.failed;
}
