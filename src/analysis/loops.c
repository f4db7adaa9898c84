/* Havlak's method: a block heads a loop if one below it in a depth-first search leads back to it. Inner loops
 * are found first, and each is then taken as one block. */
#include "analysis/loops.h"

typedef struct {
    uint32_t number, last_below; /* in preorder */
    uint32_t merged_into;        /* itself, or a block on the way to the outermost header so far */
    uint32_t header;             /* of the innermost loop around it, other than its own */
    uint32_t entries;            /* edges into it, or into its loop, that are yet to be followed */
    uint32_t next_entry[GFXD_EDGE_COUNT];
    uint8_t edges_tried;
    bool is_header, is_irreducible;
} node;

typedef struct {
    gfxd_flow *flow;
    node *nodes;
    uint32_t *preorder, *stack;
    uint32_t entered, left;
} search;

static void enter(search *s, uint32_t block, bool is_reached) {
    s->nodes[block].number = s->entered;
    s->preorder[s->entered++] = block;
    s->flow->blocks[block].is_reached = is_reached;
}

static void descend(search *s, uint32_t root) {
    size_t height = 0;
    enter(s, root, !root);
    s->stack[height++] = root;
    while (height) {
        const uint32_t block = s->stack[height - 1];
        node *n = &s->nodes[block];
        if (n->edges_tried == GFXD_EDGE_COUNT) {
            n->last_below = s->entered - 1;
            s->flow->postorder[s->left++] = block;
            height--;
            continue;
        }
        const uint32_t to = s->flow->blocks[block].to[n->edges_tried++];
        if (to != GFXD_NO_INDEX && s->nodes[to].number == GFXD_NO_INDEX) {
            enter(s, to, !root);
            s->stack[height++] = to;
        }
    }
}

static uint32_t outermost(node *nodes, uint32_t block) {
    while (nodes[block].merged_into != block) {
        nodes[block].merged_into = nodes[nodes[block].merged_into].merged_into;
        block = nodes[block].merged_into;
    }
    return block;
}

static uint32_t *link_of(const search *s, uint32_t edge) {
    return &s->nodes[gfxd_edge_source(edge)].next_entry[edge % GFXD_EDGE_COUNT];
}

/* Takes the edge's source into the loop, or else keeps the edge as a way in. Returns whether it is inside. */
static bool follow(search *s, uint32_t header, uint32_t edge, size_t *height) {
    node *head = &s->nodes[header];
    const uint32_t from = outermost(s->nodes, gfxd_edge_source(edge));
    node *source = &s->nodes[from];
    if (source->number < head->number || source->number > head->last_below) {
        *link_of(s, edge) = head->entries;
        head->entries = edge;
        return false;
    }
    if (from != header) {
        source->merged_into = source->header = header;
        s->stack[(*height)++] = from;
    }
    return true;
}

static void gather_loop(search *s, uint32_t header) {
    const gfxd_block *blocks = s->flow->blocks;
    node *head = &s->nodes[header];
    size_t height = 0;
    for (uint32_t edge = blocks[header].first_edge_in; edge != GFXD_NO_INDEX;
         edge = gfxd_edge_after(s->flow, edge))
        if (blocks[gfxd_edge_source(edge)].is_reached == blocks[header].is_reached)
            head->is_header |= follow(s, header, edge, &height);
    while (height) {
        for (uint32_t edge = s->nodes[s->stack[--height]].entries; edge != GFXD_NO_INDEX;) {
            const uint32_t next = *link_of(s, edge);
            head->is_irreducible |= !follow(s, header, edge, &height);
            edge = next;
        }
    }
}

static bool list_loops(const search *s, gfxd_arena *arena, gfxd_error *err) {
    gfxd_flow *flow = s->flow;
    for (uint32_t i = 0; i < flow->block_count; i++)
        if (s->nodes[i].is_header)
            flow->blocks[i].loop = flow->loop_count++;
    flow->loops = gfxd_arena_alloc(arena, flow->loop_count, sizeof *flow->loops, err);
    for (uint32_t i = 0; flow->loops && i < flow->block_count; i++) {
        const uint32_t block = s->preorder[i];
        const node *n = &s->nodes[block];
        const uint32_t around = n->header == GFXD_NO_INDEX ? GFXD_NO_INDEX : flow->blocks[n->header].loop;
        if (!n->is_header) {
            flow->blocks[block].loop = around;
            continue;
        }
        gfxd_loop *loop = &flow->loops[flow->blocks[block].loop];
        *loop = (gfxd_loop){block, around, 1, true, n->is_irreducible};
        if (around != GFXD_NO_INDEX) {
            loop->depth += flow->loops[around].depth;
            flow->loops[around].is_innermost = false;
        }
    }
    return flow->loops;
}

bool gfxd_find_loops(gfxd_flow *flow, gfxd_arena *arena, gfxd_error *err) {
    const uint32_t count = flow->block_count;
    search s = {flow, gfxd_arena_alloc(arena, count, sizeof(node), err),
                gfxd_arena_alloc(arena, count, sizeof(uint32_t), err),
                gfxd_arena_alloc(arena, count, sizeof(uint32_t), err)};
    flow->postorder = gfxd_arena_alloc(arena, count, sizeof *flow->postorder, err);
    if (!s.nodes || !s.preorder || !s.stack || !flow->postorder)
        return false;
    for (uint32_t i = 0; i < count; i++)
        s.nodes[i] = (node){GFXD_NO_INDEX, 0, i, GFXD_NO_INDEX, GFXD_NO_INDEX};
    for (uint32_t i = 0; i < count; i++)
        if (s.nodes[i].number == GFXD_NO_INDEX)
            descend(&s, i);
    for (uint32_t i = count; i--;)
        gather_loop(&s, s.preorder[i]);
    return list_loops(&s, arena, err);
}
