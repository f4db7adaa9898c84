#include "program/call_graph.h"

static bool prepare(gfxd_call_graph *g, gfxd_error *err) {
    const size_t count = g->program->regions.count;
    g->reached = gfxd_arena_alloc(&g->arena, count, sizeof *g->reached, err);
    g->named_by = gfxd_arena_alloc(&g->arena, count, sizeof *g->named_by, err);
    if (!g->reached || !g->named_by)
        return false;
    g->nodes = gfxd_arena_alloc(&g->arena, count, sizeof *g->nodes, err);
    for (size_t i = 0; g->nodes && i < count; i++) {
        g->nodes[i] = (gfxd_call_node){0};
        g->named_by[i] = GFXD_NO_INDEX;
    }
    return g->nodes;
}

/* NULL if it leads to no code of this object. */
static const gfxd_region *region_of(const gfxd_program *program, const gfxd_function *f,
                                    gfxd_pointer pointer) {
    const gfxd_location to = gfxd_locate(f->relocs, f->region->symbol->section, pointer);
    if (to.is_got_entry || pointer.symbol) {
        const gfxd_symbol *symbol = to.symbol;
        const bool is_from_file = symbol && (symbol == pointer.symbol || to.is_got_entry);
        return symbol ? gfxd_region_around(
                            program, symbol->section,
                            symbol->value +
                                (is_from_file ? gfxd_elf_value_base(program->elf, symbol->section) : 0))
                      : NULL;
    }
    return gfxd_region_around(program, to.section, pointer.value);
}

static bool add_callees(gfxd_call_graph *g, const gfxd_function *f, uint32_t caller) {
    gfxd_call_node *node = &g->nodes[caller];
    for (uint32_t i = 0, count = gfxd_own_count(f), next = 0; i < count; i++) {
        const bool is_listed =
            next < f->reference_count && f->references[next].address == gfxd_address_of(f, i);
        const bool transfers = f->insns[i].flags & GFXD_TRANSFERS;
        next += is_listed;
        if (!is_listed && !transfers)
            continue;
        const gfxd_reference reference = gfxd_reference_of(f, i);
        if (reference.kind == GFXD_REFERS_TO_NOTHING) {
            const gfxd_block *block = &f->blocks[gfxd_block_of(f, i)];
            const gfxd_exit exit = gfxd_last_of(block) == i ? block->exit : GFXD_EXIT_FALL_THROUGH;
            node->has_unknown_callee |= f->insns[i].category == GFXD_CLASS_CALL ? exit != GFXD_EXIT_LOCAL_CALL
                                                                                : exit == GFXD_EXIT_INDIRECT;
            continue;
        }
        if (!reference.to.symbol && gfxd_label_at(f, reference.to.value) &&
            (f->insns[i].category != GFXD_CLASS_CALL || reference.to.value != gfxd_address_of(f, 0)))
            continue;
        const gfxd_region *region = region_of(g->program, f, reference.to);
        node->has_unknown_callee |= transfers && !region;
        const uint32_t callee = region ? (uint32_t)(region - g->program->regions.items) : GFXD_NO_INDEX;
        if (!region || g->named_by[callee] == caller)
            continue;
        g->named_by[callee] = caller;
        node->callees = gfxd_arena_grow(&g->arena, node->callees, node->callee_count, sizeof callee, f->err);
        if (!node->callees)
            return false;
        node->callees[node->callee_count++] = callee;
    }
    return true;
}

static bool read_node(gfxd_call_graph *g, uint32_t index, gfxd_error *err) {
    gfxd_function f;
    if (!gfxd_function_open(&f, g->program, &g->program->regions.items[index], GFXD_BLOCKS, g->decoder, err))
        return false;
    g->nodes[index].is_read = add_callees(g, &f, index);
    if (!g->nodes[index].is_read)
        g->nodes[index].callee_count = 0;
    else if (g->visit)
        g->visit(g->context, &f);
    gfxd_function_close(&f);
    return g->nodes[index].is_read;
}

gfxd_reach gfxd_call_graph_reach(gfxd_call_graph *graph, const gfxd_region *root, gfxd_error *err) {
    if (!graph->nodes && !prepare(graph, err))
        return (gfxd_reach){0};
    gfxd_reach reach = {graph->reached, 1, true};
    graph->reached[0] = (uint32_t)(root - graph->program->regions.items);
    graph->nodes[graph->reached[0]].met_in = ++graph->searches;
    for (size_t i = 0; i < reach.count; i++) {
        const gfxd_call_node *node = &graph->nodes[graph->reached[i]];
        if (!node->is_read && !read_node(graph, graph->reached[i], err))
            return (gfxd_reach){0};
        reach.is_complete &= !node->has_unknown_callee;
        for (uint32_t k = 0; k < node->callee_count; k++) {
            gfxd_call_node *callee = &graph->nodes[node->callees[k]];
            if (callee->met_in != graph->searches)
                graph->reached[reach.count++] = node->callees[k];
            callee->met_in = graph->searches;
        }
    }
    return reach;
}
