/* Kernels are grouped by target and name. Where a name repeats, the group is paired off in rounds, from the
 * strongest evidence to the weakest. Order and addresses are no evidence: a linker changes both. */
#include "analysis/pairing.h"

#include "analysis/path_ends.h"
#include "base/number.h"

#include <stdlib.h>

typedef struct unit_facts {
    gfxd_path_ends path;
    uint64_t names;               /* a hash of all its kernels' */
    const struct unit_facts *kin; /* the unit of the other side that has a kernel which only they have */
    bool is_known, has_several_kin;
} unit_facts;

typedef struct {
    gfxd_record *record; /* NULL once it is paired */
    gfxd_side side;
    size_t position; /* in the input, which settles ties */
    uint64_t key;    /* of the round */
} candidate;

typedef struct {
    candidate *items;
    size_t count[GFXD_SIDES];
} group;

typedef struct {
    gfxd_arena arena;
    unit_facts *units;
    group *groups;
    size_t group_count;
    gfxd_pairs pairs;
} pairer;

/* What the kernels that a round may pair have in common, beside a part of their path. */
enum { KIN = 1, NEIGHBOURS = 2, INTERFACE = 4, FIGURES = 8, WHOLE_NAME = 16 };

typedef struct {
    unsigned shared;
    bool needs_one_each; /* it is evidence only if no third kernel has the same */
    bool needs_exact_path;
} round_rule;

static size_t size_of(group g) {
    return g.count[GFXD_OLD] + g.count[GFXD_NEW];
}

static bool is_one_each(group g) {
    return g.count[GFXD_OLD] == 1 && g.count[GFXD_NEW] == 1;
}

static bool has_both_sides(group g) {
    return g.count[GFXD_OLD] && g.count[GFXD_NEW];
}

static unit_facts *facts_of(const pairer *p, const candidate *c) {
    return &p->units[c->record->unit->number];
}

/* The same for two units only if each is the other's one kin. */
static uint64_t kin_key(const pairer *p, const candidate *c) {
    const unit_facts *unit = facts_of(p, c);
    const bool is_mutual = unit->kin && !unit->has_several_kin && !unit->kin->has_several_kin;
    return (uint64_t)((is_mutual && c->side == GFXD_NEW ? unit->kin : unit) - p->units);
}

static uint64_t key_of(const pairer *p, const candidate *c, unsigned shared, uint64_t key) {
    static const unsigned interface = 1U << GFXD_KERNEL_KERNARG_BYTES | 1U << GFXD_KERNEL_WAVE_SIZE |
                                      1U << GFXD_KERNEL_MAX_WORKGROUP_SIZE | 1U << GFXD_KERNEL_LDS_BYTES;
    const gfxd_record *r = c->record;
    if (shared & WHOLE_NAME)
        key = gfxd_hash_number(key, r->name->hash);
    if (shared & KIN)
        key = gfxd_hash_number(key, kin_key(p, c));
    if (shared & NEIGHBOURS)
        key = gfxd_hash_number(key, facts_of(p, c)->names);
    if (shared & FIGURES)
        key = gfxd_hash_number(key, r->code_hash);
    for (unsigned i = GFXD_KERNEL_ADDRESS + 1; i < GFXD_KERNEL_PROPERTY_COUNT; i++)
        if ((shared & FIGURES) || ((shared & INTERFACE) && (interface >> i & 1)))
            key = gfxd_hash_number(key, r->value[i]);
    return key;
}

static int compare_candidates(const void *left, const void *right) {
    const candidate *a = left, *b = right;
    int order = a->key != b->key ? gfxd_compare(a->key, b->key) : gfxd_compare(a->side, b->side);
    for (unsigned i = GFXD_KERNEL_ADDRESS + 1; !order && i < GFXD_KERNEL_PROPERTY_COUNT; i++)
        order = gfxd_compare(a->record->value[i], b->record->value[i]);
    if (!order)
        order = gfxd_compare(a->record->occupancy.quarters, b->record->occupancy.quarters);
    return order ? order : gfxd_compare(a->position, b->position);
}

/* The sum of the figures' differences, each as a share of the larger. */
static double distance(const candidate *a, const candidate *b) {
    double sum = 0;
    for (unsigned i = GFXD_KERNEL_ADDRESS + 1; i < GFXD_KERNEL_PROPERTY_COUNT; i++) {
        const uint64_t x = a->record->value[i], y = b->record->value[i];
        if (x != y && x != GFXD_UNKNOWN && y != GFXD_UNKNOWN)
            sum += x > y ? (double)(x - y) / (double)x : (double)(y - x) / (double)y;
    }
    return sum;
}

/* `other` may be NULL. */
static void take(pairer *p, candidate *one, candidate *other) {
    gfxd_pair *pair = &p->pairs.items[p->pairs.count++];
    *pair = (gfxd_pair){{NULL, NULL}};
    pair->of[one->side] = one->record;
    one->record = NULL;
    if (other) {
        pair->of[other->side] = other->record;
        other->record = NULL;
    }
}

/* The smallest goes with the smallest, and so on. The nearest would not do: where all have shrunk, it can
 * pair a small old one with a large new one. Nearness only chooses which of the longer side are left over. */
static void pair_by_rank(pairer *p, group g) {
    enum { TRIES = 32 };
    candidate *const old = g.items, *const new = g.items + g.count[GFXD_OLD];
    const bool has_more_new = g.count[GFXD_NEW] > g.count[GFXD_OLD];
    const size_t count = has_more_new ? g.count[GFXD_OLD] : g.count[GFXD_NEW], longer = size_of(g) - count;
    candidate *many = has_more_new ? new : old, *few = has_more_new ? old : new;
    size_t spare = longer - count;
    for (size_t i = 0; i < count; i++) {
        const size_t most_tried = TRIES * (1 + longer / count); /* which keeps the time linear */
        size_t best = 0;
        for (size_t skip = 1; skip <= spare && skip < most_tried; skip++)
            if (distance(&few[i], &many[skip]) < distance(&few[i], &many[best]))
                best = skip;
        take(p, &few[i], &many[best]);
        many += best + 1;
        spare -= best;
    }
}

static void play_round(pairer *p, group *g, round_rule rule, size_t path_names) {
    const size_t size = size_of(*g);
    for (candidate *c = g->items; c < g->items + size; c++) {
        const gfxd_path_ends *path = &facts_of(p, c)->path;
        c->key = key_of(p, c, rule.shared,
                        (rule.needs_exact_path ? path->exact : path->without_versions)[path_names]);
    }
    qsort(g->items, size, sizeof *g->items, compare_candidates);
    for (size_t at = 0; at < size;) {
        group alike = {g->items + at};
        for (; at < size && g->items[at].key == alike.items->key; at++)
            alike.count[g->items[at].side]++;
        if (!rule.needs_one_each || is_one_each(alike))
            pair_by_rank(p, alike);
    }
    group rest = {g->items};
    for (size_t i = 0; i < size; i++)
        if (g->items[i].record) {
            rest.items[size_of(rest)] = g->items[i];
            rest.count[g->items[i].side]++;
        }
    *g = rest;
}

static void pair_group(pairer *p, group g) {
    static const round_rule rules[] = {
        {KIN, .needs_one_each = true},
        {NEIGHBOURS, .needs_one_each = true},
        {FIGURES},
        {NEIGHBOURS, .needs_one_each = true, .needs_exact_path = true},
        {INTERFACE, .needs_exact_path = true},
        {0, .needs_exact_path = true},
        {INTERFACE},
        {0},
    };
    const size_t first = p->pairs.count;
    const bool repeats = g.count[GFXD_OLD] > 1 || g.count[GFXD_NEW] > 1;
    if (repeats) {
        play_round(p, &g, (round_rule){WHOLE_NAME, .needs_one_each = true}, 0);
        /* Together these outweigh a path: the translation unit has moved to another library. */
        play_round(p, &g, (round_rule){KIN | FIGURES}, 0);
    }
    for (size_t names = GFXD_LONGEST_PATH_END + 1; names--;)
        for (size_t i = 0; i < GFXD_COUNT(rules) && has_both_sides(g) && !is_one_each(g); i++)
            play_round(p, &g, rules[i], names);
    if (is_one_each(g))
        take(p, &g.items[0], &g.items[1]);
    else
        for (size_t i = 0; i < size_of(g); i++)
            take(p, &g.items[i], NULL);
    for (size_t i = first; i < p->pairs.count; i++)
        p->pairs.items[i].name_repeats = repeats;
}

static void note_kin(unit_facts *unit, const unit_facts *kin) {
    unit->has_several_kin |= unit->kin && unit->kin != kin;
    unit->kin = kin;
}

static void learn_of_units(const pairer *p) {
    for (const group *g = p->groups; g < p->groups + p->group_count; g++) {
        for (const candidate *c = g->items; c < g->items + size_of(*g); c++) {
            unit_facts *unit = facts_of(p, c);
            if (!unit->is_known)
                unit->path = gfxd_path_ends_of(c->record->unit);
            unit->is_known = true;
            unit->names += c->record->stable_name->hash;
        }
        for (size_t i = 0; i < GFXD_SIDES && is_one_each(*g); i++)
            note_kin(facts_of(p, &g->items[i]), facts_of(p, &g->items[!i]));
    }
}

static bool make_groups(pairer *p, const gfxd_inventory *inventory, size_t total, gfxd_error *err) {
    gfxd_intern_table keys = {0};
    size_t *group_of = gfxd_arena_alloc(&p->arena, total, sizeof *group_of, err), at = 0;
    candidate *room = gfxd_arena_alloc(&p->arena, total, sizeof *room, err);
    p->groups = gfxd_arena_alloc(&p->arena, total, sizeof *p->groups, err);
    if (!group_of || !room || !p->groups)
        return false;
    for (gfxd_side side = GFXD_OLD; side < GFXD_SIDES; side++)
        for (const gfxd_record *r = inventory->sides[side].first; r; r = r->next) {
            const uint64_t key[] = {(uintptr_t)r->unit->target, r->stable_name->number};
            const gfxd_interned *found =
                gfxd_intern(&keys, (gfxd_text){(const char *)key, sizeof key}, &p->arena, err);
            if (!found)
                return false;
            if (found->number == p->group_count)
                p->groups[p->group_count++] = (group){NULL};
            group_of[at++] = found->number;
            p->groups[found->number].count[side]++;
        }
    for (group *g = p->groups; g < p->groups + p->group_count; g++) {
        const size_t size = size_of(*g);
        *g = (group){room};
        room += size;
    }
    at = 0;
    for (gfxd_side side = GFXD_OLD; side < GFXD_SIDES; side++)
        for (gfxd_record *r = inventory->sides[side].first; r; r = r->next, at++) {
            group *g = &p->groups[group_of[at]];
            g->items[size_of(*g)] = (candidate){r, side, at};
            g->count[side]++;
        }
    return true;
}

gfxd_pairs gfxd_pair_kernels(gfxd_inventory *inventory, gfxd_error *err) {
    const size_t total = inventory->sides[GFXD_OLD].count + inventory->sides[GFXD_NEW].count;
    pairer p = {.pairs = {gfxd_arena_alloc(&inventory->arena, total, sizeof(gfxd_pair), err)}};
    p.units = gfxd_arena_alloc(&p.arena, inventory->units.count, sizeof *p.units, err);
    if (p.pairs.items && p.units && make_groups(&p, inventory, total, err)) {
        memset(p.units, 0, inventory->units.count * sizeof *p.units);
        learn_of_units(&p);
        for (size_t i = 0; i < p.group_count; i++)
            pair_group(&p, p.groups[i]);
    }
    gfxd_arena_free(&p.arena);
    return p.pairs;
}
