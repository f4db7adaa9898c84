#include "program/blocks.h"

static const gfxd_label *add_label(gfxd_function *f, uint64_t address, size_t *unnamed) {
    const gfxd_symbol *symbol = gfxd_symbol_before(f->region->symbols, address);
    const bool is_named = address != f->region->symbol->value && symbol->value == address;
    f->labels[f->label_count] = (gfxd_label){address, is_named ? symbol : NULL, *unnamed};
    *unnamed += !is_named;
    return &f->labels[f->label_count++];
}

static void add_edge(gfxd_function *f, uint32_t to, gfxd_edge_kind kind) {
    f->edges[f->edge_count++] = (gfxd_edge){f->block_count - 1, to, (uint8_t)kind};
    f->blocks[f->block_count - 1].edge_count++;
}

/* The edges lead to instructions for now. `by` is NULL if the block ends at a label or with the code. */
static void add_edges(gfxd_function *f, gfxd_block *block, const gfxd_transfer *by) {
    const uint32_t last = gfxd_last_of(block);
    block->exit = by ? by->exit : GFXD_EXIT_FALL_THROUGH;
    if (last + 1 < f->count && gfxd_goes_on(f->insns[last].category))
        add_edge(f, last + 1, by && by->is_followed ? GFXD_EDGE_PAST_CALL : GFXD_EDGE_NEXT);
    else if (!by)
        block->exit = gfxd_is(f->insns[last].is, GFXD_OP_S_TRAP) ? GFXD_EXIT_END : GFXD_EXIT_RUNS_OFF;
    if (!by || by->exit == GFXD_EXIT_FALL_THROUGH)
        return;
    for (uint32_t i = 0; i < by->target_count; i++)
        add_edge(f, by->targets[i],
                 by->exit == GFXD_EXIT_LOCAL_CALL     ? GFXD_EDGE_CALL
                 : by->exit == GFXD_EXIT_LOCAL_RETURN ? GFXD_EDGE_RETURN
                                                      : GFXD_EDGE_TAKEN);
}

static void cut_blocks(gfxd_function *f, gfxd_transfers transfers) {
    size_t unnamed = 0;
    for (uint32_t first = 0, next = 0; first < f->count;) {
        while (next < transfers.count &&
               (transfers.items[next].index < first || transfers.items[next].exit == GFXD_EXIT_FALL_THROUGH))
            next++;
        const gfxd_transfer *by = next < transfers.count ? &transfers.items[next] : NULL;
        const uint32_t limit = by ? by->index + 1 : f->count;
        uint32_t end = first + 1;
        while (end < limit && !f->insns[end].is_target)
            end++;
        const uint64_t address = gfxd_address_of(f, first);
        gfxd_block *block = &f->blocks[f->block_count++];
        *block = (gfxd_block){address,
                              gfxd_address_of(f, end - 1) + f->insns[end - 1].size,
                              first,
                              end - first,
                              f->insns[first].is_target ? add_label(f, address, &unnamed) : NULL,
                              .first_edge = f->edge_count,
                              .rank = GFXD_NO_INDEX,
                              .loop = GFXD_NO_INDEX};
        add_edges(f, block, end == limit ? by : NULL);
        first = end;
    }
}

static void join_blocks(gfxd_function *f) {
    for (gfxd_edge *edge = f->edges; edge < f->edges + f->edge_count; edge++) {
        edge->to = gfxd_edge_falls_through(edge) ? edge->from + 1 : gfxd_block_of(f, edge->to);
        f->blocks[edge->to].in_count++;
    }
    for (uint32_t i = 0, first = 0; i < f->block_count; i++) {
        f->blocks[i].first_in = first;
        first += f->blocks[i].in_count;
        f->blocks[i].in_count = 0;
    }
    for (uint32_t i = 0; i < f->edge_count; i++) {
        gfxd_block *to = &f->blocks[f->edges[i].to];
        f->edges_in[to->first_in + to->in_count++] = i;
    }
}

/* A depth-first search from the start, and then from each block that has not been met. While a block is on
 * the stack, its rank counts the edges that have been tried. */
static void order_blocks(gfxd_function *f, uint32_t *stack) {
    uint32_t done = 0;
    for (uint32_t root = 0; root < f->block_count; root++) {
        size_t height = 0;
        if (f->blocks[root].rank == GFXD_NO_INDEX) {
            f->blocks[root].rank = 0;
            stack[height++] = root;
        }
        while (height) {
            gfxd_block *block = &f->blocks[stack[height - 1]];
            if (block->rank == block->edge_count) {
                block->is_reached = !root;
                block->rank = done;
                f->postorder[done++] = stack[--height];
                f->has_unresolved_jump |= !root && block->exit == GFXD_EXIT_INDIRECT;
                continue;
            }
            const uint32_t to = f->edges[block->first_edge + block->rank++].to;
            if (f->blocks[to].rank == GFXD_NO_INDEX) {
                f->blocks[to].rank = 0;
                stack[height++] = to;
            }
        }
    }
}

bool gfxd_build_blocks(gfxd_function *f, gfxd_transfers transfers, gfxd_arena *arena) {
    uint64_t targets = 0;
    for (const gfxd_transfer *t = transfers.items; t < transfers.items + transfers.count; t++) {
        targets += t->target_count;
        for (uint32_t i = 0; t->exit != GFXD_EXIT_LOCAL_RETURN && i < t->target_count; i++) {
            f->target_count += !f->insns[t->targets[i]].is_target;
            f->insns[t->targets[i]].is_target = true;
        }
    }
    const uint64_t labels = f->target_count, blocks = labels + transfers.count + 1;
    if (blocks + targets > UINT32_MAX)
        return gfxd_fail(f->err, GFXD_NO_OFFSET, "a function has too many branches to analyse");
    f->label_count = f->block_count = f->edge_count = 0;
    f->has_unresolved_jump = false;
    f->labels = gfxd_arena_alloc(arena, labels, sizeof *f->labels, f->err);
    f->blocks = gfxd_arena_alloc(arena, blocks, sizeof *f->blocks, f->err);
    f->edges = gfxd_arena_alloc(arena, blocks + targets, sizeof *f->edges, f->err);
    f->edges_in = gfxd_arena_alloc(arena, blocks + targets, sizeof *f->edges_in, f->err);
    f->postorder = gfxd_arena_alloc(arena, blocks, sizeof *f->postorder, f->err);
    uint32_t *stack = gfxd_arena_alloc(arena, blocks, sizeof *stack, f->err);
    if (!f->labels || !f->blocks || !f->edges || !f->edges_in || !f->postorder || !stack)
        return false;
    cut_blocks(f, transfers);
    join_blocks(f);
    order_blocks(f, stack);
    return true;
}
