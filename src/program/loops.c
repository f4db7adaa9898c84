/* A loop is a strongly connected set of blocks. Once the edges that close it are taken away, the sets that
 * are still connected are the loops inside it, so each round finds one level of the nest.
 *
 * A loop with one entry is closed by the edges to that entry. One with several has no such block. It is
 * closed by its outermost backward branches, with each natural loop in it taken as one block at its header. A
 * set inside it that still holds all its entries is the same loop. */
#include "program/loops.h"

#include "base/limits.h"
#include "base/number.h"
#include "program/dominators.h"

#include <stdlib.h>

typedef struct {
    uint32_t number, lowest; /* Tarjan's; 0 if it has not been met in this round */
    uint32_t edges_tried;
    uint32_t set;      /* the number of its connected set's root; 0 while it is on the stack */
    uint32_t entry_of; /* the innermost loop so far that it is an entry of */

    uint32_t natural_header; /* of the outermost natural loop in its set that it is in, plus one; or 0 */
    bool is_done;            /* it is in no further loop */
} node;

typedef struct {
    gfxd_loop loop;
    uint32_t entries;
    uint32_t position; /* among the headers, by address */
} found_loop;

typedef struct {
    gfxd_function *f;
    gfxd_arena arena;
    node *nodes;
    uint32_t *active, active_count; /* the blocks that may be in a further loop, in address order */
    uint32_t *path, *stack, stack_height, numbered;
    struct set *sets; /* by the number of the root */
    found_loop *loops;
    uint32_t loop_count;
    const bool *is_natural; /* for each edge, once a loop with several entries has been met */
} search;

typedef struct set {
    uint32_t entries, entries_of_parent, header, loop;
    uint32_t reach; /* the furthest source of a closing edge so far, plus one */
    bool has_cycle;
} set;

/* A subroutine is no part of the loop that calls it, and two calls of it make no loop. */
static bool counts(const gfxd_edge *edge) {
    return !edge->closes_loop && edge->kind != GFXD_EDGE_CALL && edge->kind != GFXD_EDGE_RETURN;
}

static void meet(search *s, uint32_t block, size_t *depth) {
    s->nodes[block].number = s->nodes[block].lowest = ++s->numbered;
    s->path[(*depth)++] = s->stack[s->stack_height++] = block;
}

static void connect_from(search *s, uint32_t root) {
    size_t depth = 0;
    for (meet(s, root, &depth); depth;) {
        const uint32_t index = s->path[depth - 1];
        const gfxd_block *block = &s->f->blocks[index];
        node *n = &s->nodes[index];
        if (n->edges_tried < block->edge_count) {
            const gfxd_edge *edge = &s->f->edges[block->first_edge + n->edges_tried++];
            const node *to = &s->nodes[edge->to];
            if (!counts(edge) || to->is_done)
                continue;
            if (!to->number)
                meet(s, edge->to, &depth);
            else if (!to->set && to->number < n->lowest)
                n->lowest = to->number;
            continue;
        }
        depth--;
        if (depth && n->lowest < s->nodes[s->path[depth - 1]].lowest)
            s->nodes[s->path[depth - 1]].lowest = n->lowest;
        if (n->lowest != n->number)
            continue;
        s->sets[n->number] = (set){.header = GFXD_NO_INDEX, .loop = GFXD_NO_INDEX};
        while (!n->set)
            s->nodes[s->stack[--s->stack_height]].set = n->number;
    }
}

static bool is_inside(const search *s, const gfxd_edge *edge) {
    return counts(edge) && !s->nodes[edge->from].is_done &&
           s->nodes[edge->from].set == s->nodes[edge->to].set;
}

static gfxd_edge *edge_into(const search *s, const gfxd_block *block, uint32_t i) {
    return &s->f->edges[s->f->edges_in[block->first_in + i]];
}

/* Returns whether the block is an entry of its set. Code that never runs enters no loop that does. */
static bool survey(search *s, uint32_t index) {
    const gfxd_block *block = &s->f->blocks[index];
    node *n = &s->nodes[index];
    set *own = &s->sets[n->set];
    bool is_entry = !index;
    for (uint32_t i = 0; i < block->in_count; i++) {
        const gfxd_edge *edge = edge_into(s, block, i);
        if (!is_inside(s, edge)) {
            is_entry |= edge->kind != GFXD_EDGE_RETURN &&
                        s->f->blocks[edge->from].is_reached == block->is_reached &&
                        (edge->kind == GFXD_EDGE_CALL || s->nodes[edge->from].is_done ||
                         s->nodes[edge->from].set != n->set);
            continue;
        }
        own->has_cycle = true;
    }
    own->entries_of_parent += block->loop != GFXD_NO_INDEX && n->entry_of == block->loop;
    if (own->header == GFXD_NO_INDEX || (is_entry && !own->entries))
        own->header = index;
    own->entries += is_entry;
    return is_entry;
}

static bool choose_loop(search *s, set *own, uint32_t parent) {

    if (parent != GFXD_NO_INDEX && s->loops[parent].loop.is_irreducible &&
        own->entries_of_parent == s->loops[parent].entries) {
        own->loop = parent;
        return true;
    }
    s->loops = gfxd_arena_grow(&s->arena, s->loops, s->loop_count, sizeof *s->loops, s->f->err);
    if (!s->loops)
        return false;
    own->loop = s->loop_count++;
    s->loops[own->loop] = (found_loop){{own->header, parent, 1, true, own->entries > 1}, own->entries};
    if (parent != GFXD_NO_INDEX) {
        s->loops[own->loop].loop.depth += s->loops[parent].loop.depth;
        s->loops[parent].loop.is_innermost = false;
    }
    return true;
}

static void mark_natural_loop(const search *s, uint32_t header) {
    size_t height = 0;
    for (s->stack[height++] = header; height;) {
        const uint32_t index = s->stack[--height];
        const gfxd_block *block = &s->f->blocks[index];
        for (uint32_t i = 0; i < block->in_count; i++) {
            const gfxd_edge *edge = edge_into(s, block, i);
            if (!is_inside(s, edge) || (index == header && !s->is_natural[edge - s->f->edges]))
                continue;
            s->nodes[header].natural_header = header + 1;
            if (!s->nodes[edge->from].natural_header)
                s->stack[height++] = edge->from;
            s->nodes[edge->from].natural_header = header + 1;
        }
    }
}

/* In reverse postorder, the header of an outer loop comes before those inside it. */
static bool mark_natural_loops(search *s) {
    s->is_natural = s->is_natural ? s->is_natural : gfxd_find_natural_edges(s->f, &s->arena);
    for (uint32_t rank = s->f->block_count; s->is_natural && rank--;) {
        const node *n = &s->nodes[s->f->postorder[rank]];
        if (!n->is_done && !n->natural_header && s->sets[n->set].entries > 1)
            mark_natural_loop(s, s->f->postorder[rank]);
    }
    return s->is_natural;
}

static uint32_t position_of(const search *s, uint32_t block) {
    return s->nodes[block].natural_header ? s->nodes[block].natural_header - 1 : block;
}

static bool may_close(const search *s, const set *own, const gfxd_edge *edge) {
    if (!is_inside(s, edge))
        return false;
    return own->entries < 2 ? edge->to == own->header : position_of(s, edge->from) > position_of(s, edge->to);
}

/* Blocks come in address order, so a backward branch is outermost if it comes from further than all before
 * it. */
static void close_at(search *s, uint32_t index) {
    const gfxd_block *block = &s->f->blocks[index];
    set *own = &s->sets[s->nodes[index].set];
    const uint32_t before = own->reach;
    for (uint32_t i = 0; i < block->in_count; i++) {
        const gfxd_edge *edge = edge_into(s, block, i);
        if (may_close(s, own, edge) && position_of(s, edge->from) >= own->reach)
            own->reach = position_of(s, edge->from) + 1;
    }
    for (uint32_t i = 0; own->reach > before && i < block->in_count; i++) {
        gfxd_edge *edge = edge_into(s, block, i);
        edge->closes_loop |= may_close(s, own, edge);
    }
}

static bool find_level(search *s) {
    s->numbered = 0;
    for (uint32_t i = 0; i < s->active_count; i++)
        s->nodes[s->active[i]] = (node){.entry_of = s->nodes[s->active[i]].entry_of};
    for (uint32_t i = 0; i < s->active_count; i++)
        if (!s->nodes[s->active[i]].number)
            connect_from(s, s->active[i]);
    uint32_t *is_entry = s->path, kept = 0;
    bool is_irreducible = false;
    for (uint32_t i = 0; i < s->active_count; i++) {
        is_entry[i] = survey(s, s->active[i]);
        is_irreducible |= s->sets[s->nodes[s->active[i]].set].entries > 1;
    }
    if (is_irreducible && !mark_natural_loops(s))
        return false;
    for (uint32_t i = 0; i < s->active_count; i++) {
        const uint32_t index = s->active[i];
        gfxd_block *block = &s->f->blocks[index];
        node *n = &s->nodes[index];
        set *own = &s->sets[n->set];
        n->is_done = !own->has_cycle;
        if (n->is_done)
            continue;
        if (own->loop == GFXD_NO_INDEX && !choose_loop(s, own, block->loop))
            return false;
        if (is_entry[i] && own->loop != block->loop)
            n->entry_of = own->loop;
        block->loop = own->loop;
        close_at(s, index);
        s->active[kept++] = index;
    }
    s->active_count = kept;
    return true;
}

static int compare_headers(const void *left, const void *right) {
    const gfxd_loop *a = &(*(const found_loop *const *)left)->loop,
                    *b = &(*(const found_loop *const *)right)->loop;
    return a->header != b->header ? gfxd_compare(a->header, b->header) : gfxd_compare(a->depth, b->depth);
}

static bool list_loops(search *s) {
    gfxd_function *f = s->f;
    found_loop **sorted = (found_loop **)gfxd_arena_alloc(&s->arena, s->loop_count, sizeof *sorted, f->err);
    f->loops = gfxd_arena_alloc(&f->arena, s->loop_count, sizeof *f->loops, f->err);
    if (!sorted || !f->loops)
        return false;
    for (uint32_t i = 0; i < s->loop_count; i++)
        sorted[i] = &s->loops[i];
    qsort((void *)sorted, s->loop_count, sizeof *sorted, compare_headers);
    for (uint32_t i = 0; i < s->loop_count; i++)
        sorted[i]->position = i;
    for (; f->loop_count < s->loop_count; f->loop_count++) {
        gfxd_loop *loop = &f->loops[f->loop_count];
        *loop = sorted[f->loop_count]->loop;
        loop->parent = loop->parent == GFXD_NO_INDEX ? GFXD_NO_INDEX : s->loops[loop->parent].position;
    }
    for (gfxd_block *block = f->blocks; s->loop_count && block < f->blocks + f->block_count; block++)
        block->loop = block->loop == GFXD_NO_INDEX ? GFXD_NO_INDEX : s->loops[block->loop].position;
    return true;
}

/* Every cycle has a backward branch, and each of its blocks lies between the two ends of one. */
static void list_candidates(search *s) {
    const gfxd_function *f = s->f;
    for (uint32_t index = 0, reach = 0; index < f->block_count; index++) {
        for (uint32_t i = 0; i < f->blocks[index].in_count; i++) {
            const uint32_t from = edge_into(s, &f->blocks[index], i)->from;
            reach = from >= reach ? from + 1 : reach;
        }
        s->nodes[index] = (node){.entry_of = GFXD_NO_INDEX, .is_done = index >= reach};
        if (index < reach)
            s->active[s->active_count++] = index;
    }
}

bool gfxd_find_loops(gfxd_function *f) {
    search s = {f};
    s.nodes = gfxd_arena_alloc(&s.arena, f->block_count, sizeof *s.nodes, f->err);
    s.sets = gfxd_arena_alloc(&s.arena, (uint64_t)f->block_count + 1, sizeof *s.sets, f->err);
    s.active = gfxd_arena_alloc(&s.arena, f->block_count, sizeof *s.active, f->err);
    s.path = gfxd_arena_alloc(&s.arena, f->block_count, sizeof *s.path, f->err);
    s.stack = gfxd_arena_alloc(&s.arena, f->block_count, sizeof *s.stack, f->err);
    bool is_sound = s.nodes && s.sets && s.active && s.path && s.stack;
    if (is_sound)
        list_candidates(&s);
    for (unsigned level = 0; is_sound && s.active_count && level < GFXD_MAX_LOOP_DEPTH; level++)
        is_sound = find_level(&s);
    is_sound = is_sound && list_loops(&s);
    gfxd_arena_free(&s.arena);
    return is_sound;
}
