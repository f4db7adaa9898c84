#include "analysis/flow.h"

#include "analysis/loops.h"
#include "base/text.h"

/* The calling convention has the return address in this SGPR and the next. */
enum { RETURN_SGPR = 30 };

typedef struct {
    gfxd_flow *flow;
    uint32_t *block_of_label;
    size_t next_label, next_transfer, next_reference;
} cutter;

static const gfxd_label *label_of(const gfxd_function *f, gfxd_reference reference) {
    const bool leads = reference.kind == GFXD_REFERS_BY_JUMP || reference.kind == GFXD_REFERS_BY_CALL;
    return leads && !reference.to.symbol ? gfxd_function_label_at(f, reference.to.value) : NULL;
}

static gfxd_reference reference_of(cutter *c, uint64_t address, const gfxd_instruction *instruction) {
    const gfxd_function *f = c->flow->function;
    while (c->next_reference < f->reference_count && f->references[c->next_reference].address < address)
        c->next_reference++;
    if (c->next_reference < f->reference_count && f->references[c->next_reference].address == address)
        return f->references[c->next_reference];
    if (!instruction->has_target)
        return (gfxd_reference){address};
    return (gfxd_reference){address,
                            instruction->opcode->category == GFXD_CLASS_CALL ? GFXD_REFERS_BY_CALL
                                                                             : GFXD_REFERS_BY_JUMP,
                            {.value = address + (uint64_t)gfxd_branch_distance(instruction)}};
}

static bool returns(const gfxd_function *f, const gfxd_instruction *instruction) {
    return !f->region->kernel && instruction->opcode->category == GFXD_CLASS_JUMP &&
           instruction->operand_count == 1 && instruction->operands[0].is.kind == GFXD_OPERAND_SGPR &&
           instruction->operands[0].is.index == RETURN_SGPR;
}

/* A call of another function falls through, and so ends no block. */
static gfxd_exit exit_of(const gfxd_function *f, const gfxd_instruction *instruction,
                         gfxd_reference reference, const gfxd_label *target) {
    const gfxd_class category = (gfxd_class)instruction->opcode->category;
    if (category == GFXD_CLASS_CALL)
        return target && target->address != f->region->symbol->value ? GFXD_EXIT_LOCAL_CALL
                                                                     : GFXD_EXIT_FALL_THROUGH;
    if (category == GFXD_CLASS_END)
        return GFXD_EXIT_END;
    if (reference.kind == GFXD_REFERS_TO_NOTHING)
        return returns(f, instruction) ? GFXD_EXIT_RETURN : GFXD_EXIT_INDIRECT;
    if (!target)
        return GFXD_EXIT_OUTSIDE;
    if (category == GFXD_CLASS_BRANCH)
        return GFXD_EXIT_BRANCH;
    return instruction->has_target ? GFXD_EXIT_JUMP : GFXD_EXIT_LONG_JUMP;
}

/* Shortens the block to its first transfer of control. What it is taken to is a label's index for now. */
static void find_exit(cutter *c, gfxd_block *block) {
    const gfxd_function *f = c->flow->function;
    while (c->next_transfer < f->transfer_count && f->transfers[c->next_transfer] < block->end) {
        const uint64_t address = f->transfers[c->next_transfer++];
        gfxd_reader code = f->code;
        gfxd_instruction instruction;
        gfxd_read_bytes(&code, address - f->region->symbol->value);
        if (!gfxd_decode(f->region->isa, &code, &instruction))
            continue;
        const gfxd_reference reference = reference_of(c, address, &instruction);
        const gfxd_label *target = label_of(f, reference);
        block->exit = exit_of(f, &instruction, reference, target);
        if (block->exit == GFXD_EXIT_FALL_THROUGH)
            continue;
        block->end = address + instruction.size;
        block->leaves_by = reference;
        block->to[GFXD_EDGE_TAKEN] = target ? (uint32_t)(target - f->labels) : GFXD_NO_INDEX;
        if (instruction.opcode->category == GFXD_CLASS_JUMP || block->exit == GFXD_EXIT_END)
            block->to[GFXD_EDGE_NEXT] = GFXD_NO_INDEX;
        return;
    }
}

static void cut_blocks(cutter *c) {
    gfxd_flow *flow = c->flow;
    const gfxd_function *f = flow->function;
    const uint64_t start = f->region->symbol->value;
    for (uint64_t offset = f->region->header_size; offset < f->size_before_padding;) {
        const uint32_t index = flow->block_count++;
        gfxd_block *block = &flow->blocks[index];
        *block =
            (gfxd_block){start + offset, start + f->size_before_padding, .to = {index + 1, GFXD_NO_INDEX},
                         .first_edge_in = GFXD_NO_INDEX, .loop = GFXD_NO_INDEX};
        if (c->next_label < f->label_count && f->labels[c->next_label].address == block->address) {
            block->label = &f->labels[c->next_label];
            c->block_of_label[c->next_label++] = index;
        }
        if (c->next_label < f->label_count && f->labels[c->next_label].address < block->end)
            block->end = f->labels[c->next_label].address;
        find_exit(c, block);
        offset = block->end - start;
    }
    while (c->next_label < f->label_count)
        c->block_of_label[c->next_label++] = GFXD_NO_INDEX;
}

static bool ends_in_trap(const gfxd_function *f, const gfxd_block *block) {
    gfxd_reader code = f->code;
    gfxd_instruction last;
    return block->end - block->address >= 4 &&
           gfxd_read_bytes(&code, block->end - 4 - f->region->symbol->value) &&
           gfxd_decode(f->region->isa, &code, &last) && gfxd_text_is(gfxd_mnemonic(&last), "s_trap");
}

static void join_blocks(const cutter *c) {
    gfxd_flow *flow = c->flow;
    for (uint32_t i = 0; i < flow->block_count; i++) {
        gfxd_block *block = &flow->blocks[i];
        if (block->to[GFXD_EDGE_TAKEN] != GFXD_NO_INDEX)
            block->to[GFXD_EDGE_TAKEN] = c->block_of_label[block->to[GFXD_EDGE_TAKEN]];
        if (block->to[GFXD_EDGE_NEXT] == flow->block_count) {
            block->to[GFXD_EDGE_NEXT] = GFXD_NO_INDEX;
            if (block->exit == GFXD_EXIT_FALL_THROUGH)
                block->exit = ends_in_trap(flow->function, block) ? GFXD_EXIT_END : GFXD_EXIT_RUNS_OFF;
        }
        for (uint32_t k = 0; k < GFXD_EDGE_COUNT; k++) {
            if (block->to[k] == GFXD_NO_INDEX)
                continue;
            block->next_edge_in[k] = flow->blocks[block->to[k]].first_edge_in;
            flow->blocks[block->to[k]].first_edge_in = i * GFXD_EDGE_COUNT + k;
        }
    }
}

bool gfxd_flow_build(gfxd_flow *flow, const gfxd_function *function, gfxd_arena *arena, gfxd_error *err) {
    *flow = (gfxd_flow){function};
    if (gfxd_is_data_symbol(function->region->symbol))
        return true;
    const uint64_t most = (uint64_t)function->label_count + function->transfer_count + 1;
    if (function->region->size > UINT32_MAX)
        return gfxd_fail(err, GFXD_NO_OFFSET, "a function of more than 4 GiB is too long to analyse");
    cutter c = {flow, gfxd_arena_alloc(arena, function->label_count, sizeof(uint32_t), err)};
    flow->blocks = gfxd_arena_alloc(arena, most, sizeof *flow->blocks, err);
    if (!c.block_of_label || !flow->blocks)
        return false;
    cut_blocks(&c);
    join_blocks(&c);
    return gfxd_find_loops(flow, arena, err);
}

bool gfxd_edge_repeats(const gfxd_flow *flow, uint32_t from, uint32_t to) {
    if (!gfxd_block_is_header(flow, to))
        return false;
    uint32_t loop = flow->blocks[from].loop;
    while (loop != GFXD_NO_INDEX && flow->loops[loop].depth > gfxd_block_depth(flow, to))
        loop = flow->loops[loop].parent;
    return loop == flow->blocks[to].loop;
}
