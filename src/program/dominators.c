/* Cooper, Harvey and Kennedy's method. Blocks go by their ranks in postorder, which rise towards the start.
 */
#include "program/dominators.h"

enum { STEPS_AN_EDGE = 256 };

typedef struct {
    const gfxd_function *f;
    uint32_t *parents; /* the nearest dominator, or GFXD_NO_INDEX */
    int64_t steps_left;
} search;

static uint32_t common_dominator(search *s, uint32_t a, uint32_t b) {
    for (; a != b; s->steps_left--) {
        if (a < b)
            a = s->parents[a];
        else
            b = s->parents[b];
    }
    return a;
}

/* Returns whether anything has changed. */
static bool refine(search *s) {
    const gfxd_function *f = s->f;
    bool has_changed = false;
    for (uint32_t rank = f->blocks[0].rank; rank--;) {
        const gfxd_block *block = &f->blocks[f->postorder[rank]];
        uint32_t parent = GFXD_NO_INDEX;
        for (uint32_t i = 0; i < block->in_count; i++) {
            const uint32_t from = f->blocks[f->edges[f->edges_in[block->first_in + i]].from].rank;
            if (s->steps_left-- < 0)
                return false;
            if (s->parents[from] != GFXD_NO_INDEX)
                parent = parent == GFXD_NO_INDEX ? from : common_dominator(s, parent, from);
        }
        has_changed |= s->parents[rank] != parent;
        s->parents[rank] = parent;
    }
    return has_changed;
}

bool *gfxd_find_natural_edges(const gfxd_function *f, gfxd_arena *arena) {
    search s = {f, gfxd_arena_alloc(arena, f->block_count, sizeof *s.parents, f->err),
                (int64_t)f->edge_count * STEPS_AN_EDGE};
    bool *is_natural = gfxd_arena_alloc(arena, f->edge_count, sizeof *is_natural, f->err);
    if (!s.parents || !is_natural)
        return NULL;
    memset(s.parents, UINT8_MAX, f->block_count * sizeof *s.parents);
    s.parents[f->blocks[0].rank] = f->blocks[0].rank;
    while (refine(&s))
        continue;
    for (uint32_t i = 0; i < f->edge_count; i++) {
        const gfxd_block *from = &f->blocks[f->edges[i].from], *to = &f->blocks[f->edges[i].to];
        is_natural[i] = from == to || (s.steps_left >= 0 && from->is_reached && from->rank < to->rank &&
                                       common_dominator(&s, from->rank, to->rank) == to->rank);
    }
    return is_natural;
}
