/* Kernels are paired within one target id first. Those left over are paired across the ids of one processor,
 * so that adding or dropping a feature such as xnack hides nothing. */
#include "analysis/pairing.h"

#include "analysis/pair_by_name.h"

typedef struct {
    gfxd_inventory *inventory;
    gfxd_compared_kernels unpaired[GFXD_SIDES], chosen[GFXD_SIDES];
    gfxd_pairs pairs;
    gfxd_error *err;
} pairing;

/* Returns a bit for each value of `settings` among those that stay. */
static unsigned drop_paired(gfxd_compared_kernels *kernels) {
    unsigned present = 0;
    size_t kept = 0;
    for (size_t i = 0; i < kernels->count; i++)
        if (!kernels->items[i]->is_paired) {
            present |= 1U << kernels->items[i]->unit->settings;
            kernels->items[kept++] = kernels->items[i];
        }
    kernels->count = kept;
    return present;
}

static void choose(pairing *p, gfxd_side side, unsigned settings) {
    const gfxd_compared_kernels from = p->unpaired[side];
    gfxd_compared_kernels *chosen = &p->chosen[side];
    chosen->count = 0;
    for (size_t i = 0; i < from.count; i++)
        if (from.items[i]->unit->settings == settings)
            chosen->items[chosen->count++] = from.items[i];
}

/* Each id meets each of the other side, so that gfx90a is compared with both xnack+ and xnack-. */
static void pair_across_features(pairing *p, bool share_a_device) {
    const unsigned in_old = drop_paired(&p->unpaired[GFXD_OLD]), in_new = drop_paired(&p->unpaired[GFXD_NEW]);
    for (unsigned old = 1; old <= GFXD_ALL_SETTINGS; old++)
        for (unsigned new = 1; new <= GFXD_ALL_SETTINGS; new++) {
            if (!(in_old >> old & 1) || !(in_new >> new & 1) || old == new ||
                ((old & new) != 0) != share_a_device)
                continue;
            choose(p, GFXD_OLD, old);
            choose(p, GFXD_NEW, new);
            gfxd_pair_by_name(p->inventory, p->chosen, true, &p->pairs, p->err);
        }
}

static void add_unpaired(pairing *p, gfxd_side side) {
    drop_paired(&p->unpaired[side]);
    for (size_t i = 0; i < p->unpaired[side].count; i++) {
        gfxd_pair pair = {{NULL, NULL}};
        pair.of[side] = p->unpaired[side].items[i];
        gfxd_pairs_add(&p->pairs, pair, p->inventory, p->err);
    }
}

static bool list_side(pairing *p, gfxd_side side, gfxd_arena *arena) {
    const size_t count = p->inventory->sides[side].count;
    gfxd_compared_kernels *all = &p->unpaired[side];
    all->items = (gfxd_compared_kernel **)gfxd_arena_alloc(arena, count, sizeof *all->items, p->err);
    p->chosen[side].items =
        (gfxd_compared_kernel **)gfxd_arena_alloc(arena, count, sizeof *all->items, p->err);
    if (!all->items || !p->chosen[side].items)
        return false;
    for (gfxd_compared_kernel *r = p->inventory->sides[side].first; r; r = r->next)
        all->items[all->count++] = r;
    return true;
}

gfxd_pairs gfxd_pair_kernels(gfxd_inventory *inventory, gfxd_error *err) {
    gfxd_arena arena = {0};
    pairing p = {inventory, .err = err};
    if (list_side(&p, GFXD_OLD, &arena) && list_side(&p, GFXD_NEW, &arena)) {
        gfxd_pair_by_name(inventory, p.unpaired, false, &p.pairs, err);
        pair_across_features(&p, true);
        pair_across_features(&p, false);
        add_unpaired(&p, GFXD_OLD);
        add_unpaired(&p, GFXD_NEW);
    }
    gfxd_arena_free(&arena);
    return gfxd_failed(err) ? (gfxd_pairs){0} : p.pairs;
}
