/* A register is live if it may have been written, which flows forwards, and may be read, which flows
 * backwards.
 *
 * Lanes that are off keep their values. So the vector registers that are needed where lanes come back on stay
 * needed, whatever is written to them, back to where the mask that brings those lanes back was made. */
#include "analysis/liveness.h"

#include "analysis/effects.h"

enum { MOST_WAITS = 32, VECTOR_WORDS = GFXD_FIRST_SGPR / 64 };

/* An instruction that may turn lanes on. Those that share a mask are merged. */
typedef struct {
    gfxd_register_set needed;
    uint32_t merged_into, version;
} rejoin;

/* Lanes are waiting for a rejoin, by a mask that is now kept in `home`. */
typedef struct {
    uint32_t home, rejoin, version;
} wait;

typedef struct {
    gfxd_register_set needed;
    uint32_t wait_count;
    wait waits[MOST_WAITS];
} demand;

typedef struct {
    gfxd_register_set written;
    bool may_lack_lanes;
} supply;

/* What the forward pass leaves for an instruction. */
typedef struct {
    uint32_t rejoin;
    bool may_lack_lanes;
} note;

typedef struct {
    const gfxd_flow *flow;
    gfxd_effects effects;
    supply *supplies; /* these two are at the start of each block */
    demand *demands;
    note *notes;
    rejoin *rejoins;
    uint32_t *first_writes; /* for each access, a bit for each register that had not been written before */
    uint8_t *is_stale;      /* by the place in postorder */
    uint32_t *places;       /* of each block in postorder */
    uint32_t clock;
} solver;

static supply supply_after(const solver *s, uint32_t block) {
    supply now = s->supplies[block];
    for (uint32_t i = s->effects.block_starts[block]; i < s->effects.block_starts[block + 1]; i++) {
        const gfxd_effect *e = &s->effects.items[i];
        s->notes[i].may_lack_lanes = now.may_lack_lanes;
        if (e->exec != GFXD_EXEC_STAYS)
            now.may_lack_lanes = e->exec == GFXD_EXEC_CHANGES;
        for (uint32_t k = e->first_access; k < e->first_access + e->access_count; k++) {
            const gfxd_access a = s->effects.accesses[k];
            s->first_writes[k] = 0;
            if (!(a.how & GFXD_ACCESS_WRITES))
                continue;
            for (unsigned r = 0; r < a.count; r++)
                s->first_writes[k] |= (uint32_t)!gfxd_set_has(&now.written, a.first + r) << r;
            gfxd_set_add(&now.written, a.first, a.count);
        }
    }
    return now;
}

static void flow_forwards(const solver *s) {
    const gfxd_flow *flow = s->flow;
    for (uint32_t i = 0; i < flow->block_count; i++) {
        const bool is_reached = flow->blocks[i].is_reached;
        s->supplies[i] = (supply){.may_lack_lanes = !is_reached};
        if (!is_reached)
            memset(&s->supplies[i].written, UINT8_MAX, sizeof(gfxd_register_set));
    }
    s->supplies[0].written = s->effects.inputs;
    memset(s->is_stale, 1, flow->block_count);
    for (uint32_t place = flow->block_count; place--;) {
        if (!s->is_stale[place])
            continue;
        s->is_stale[place] = 0;
        const gfxd_block *block = &flow->blocks[flow->postorder[place]];
        const supply now = supply_after(s, flow->postorder[place]);
        for (unsigned k = 0; k < GFXD_EDGE_COUNT; k++) {
            const uint32_t to = block->to[k];
            if (to == GFXD_NO_INDEX || !block->is_reached)
                continue;
            supply *next = &s->supplies[to];
            if (!gfxd_set_join(&next->written, &now.written) && next->may_lack_lanes >= now.may_lack_lanes)
                continue;
            next->may_lack_lanes |= now.may_lack_lanes;
            s->is_stale[s->places[to]] = 1;
            place = s->places[to] >= place ? s->places[to] + 1 : place;
        }
    }
}

static uint32_t root_of(const solver *s, uint32_t index) {
    while (s->rejoins[index].merged_into != index) {
        s->rejoins[index].merged_into = s->rejoins[s->rejoins[index].merged_into].merged_into;
        index = s->rejoins[index].merged_into;
    }
    return index;
}

/* Returns whether that is news. With no room left, lanes are taken to wait since EXEC was last whole. */
static bool add_wait(solver *s, demand *d, uint32_t home, uint32_t index) {
    index = root_of(s, index);
    wait *w = d->waits;
    while (w < d->waits + d->wait_count && w->home != home)
        w++;
    if (w == d->waits + d->wait_count && d->wait_count >= MOST_WAITS - 1 && home != GFXD_HOME_EXEC) {
        home = GFXD_HOME_EXEC;
        for (w = d->waits; w < d->waits + d->wait_count && w->home != home;)
            w++;
    }
    if (w == d->waits + d->wait_count) {
        d->waits[d->wait_count++] = (wait){home, index, s->rejoins[index].version};
        return true;
    }
    w->rejoin = root_of(s, w->rejoin);
    rejoin *kept = &s->rejoins[w->rejoin];
    if (w->rejoin != index) {
        gfxd_set_join(&kept->needed, &s->rejoins[index].needed);
        s->rejoins[index].merged_into = w->rejoin;
        kept->version = ++s->clock;
    }
    const bool is_news = w->version != kept->version;
    w->version = kept->version;
    return is_news;
}

static bool join_demand(solver *s, demand *d, const demand *other) {
    bool grew = gfxd_set_join(&d->needed, &other->needed);
    for (uint32_t i = 0; i < other->wait_count; i++)
        grew |= add_wait(s, d, other->waits[i].home, other->waits[i].rejoin);
    return grew;
}

static void follow_masks_back(solver *s, demand *d, const gfxd_effect *e, note n) {
    for (uint32_t i = d->wait_count; e->result_count && i--;) {
        const wait w = d->waits[i];
        if (w.home - e->result_home >= e->result_count || e->made_from == e->result_home)
            continue;
        d->waits[i] = d->waits[--d->wait_count];
        if (e->made_from != GFXD_HOME_NONE)
            add_wait(s, d, e->made_from, w.rejoin);
    }
    if (!n.may_lack_lanes) {
        d->wait_count = 0;
    } else if (e->restores_from != GFXD_HOME_NONE) {
        rejoin *r = &s->rejoins[root_of(s, n.rejoin)];
        gfxd_register_set vectors = {{0}};
        memcpy(vectors.words, d->needed.words, VECTOR_WORDS * sizeof *vectors.words);
        if (gfxd_set_join(&r->needed, &vectors))
            r->version = ++s->clock;
        add_wait(s, d, e->restores_from, n.rejoin);
    }
}

static bool is_awaited(const solver *s, const demand *d, unsigned number) {
    for (uint32_t i = 0; i < d->wait_count; i++)
        if (gfxd_set_has(&s->rejoins[root_of(s, d->waits[i].rejoin)].needed, number))
            return true;
    return false;
}

static void step_back(solver *s, demand *d, uint32_t index) {
    const gfxd_effect *e = &s->effects.items[index];
    const gfxd_access *all = s->effects.accesses;
    const uint32_t end = e->first_access + e->access_count;
    follow_masks_back(s, d, e, s->notes[index]);
    for (uint32_t k = e->first_access; k < end; k++)
        for (unsigned r = all[k].first;
             (all[k].how & GFXD_ACCESS_REPLACES) && r < all[k].first + all[k].count; r++)
            if (!is_awaited(s, d, r))
                gfxd_set_remove(&d->needed, r, 1);
    for (uint32_t k = e->first_access; k < end; k++)
        if (all[k].how & GFXD_ACCESS_READS)
            gfxd_set_add(&d->needed, all[k].first, all[k].count);
}

static void demand_after(solver *s, uint32_t block, demand *d) {
    d->needed = (gfxd_register_set){{0}};
    d->wait_count = 0;
    for (unsigned k = 0; k < GFXD_EDGE_COUNT; k++)
        if (s->flow->blocks[block].to[k] != GFXD_NO_INDEX)
            join_demand(s, d, &s->demands[s->flow->blocks[block].to[k]]);
}

static void flow_backwards(solver *s) {
    const gfxd_flow *flow = s->flow;
    memset(s->is_stale, 1, flow->block_count);
    for (const uint8_t *at = s->is_stale; at;) {
        const size_t place = (size_t)(at - s->is_stale);
        const uint32_t block = flow->postorder[place];
        demand d;
        s->is_stale[place] = 0;
        demand_after(s, block, &d);
        for (uint32_t i = s->effects.block_starts[block + 1]; i-- > s->effects.block_starts[block];)
            step_back(s, &d, i);
        if (join_demand(s, &s->demands[block], &d))
            for (uint32_t edge = flow->blocks[block].first_edge_in; edge != GFXD_NO_INDEX;
                 edge = gfxd_edge_after(flow, edge))
                s->is_stale[s->places[gfxd_edge_source(edge)]] = 1;
        at = memchr(at, 1, flow->block_count - place);
        at = at ? at : memchr(s->is_stale, 1, flow->block_count);
    }
}

static void record(gfxd_liveness *l, uint32_t index, uint64_t address, const gfxd_register_set *needed,
                   const gfxd_register_set *written) {
    gfxd_register_set live;
    for (unsigned i = 0; i < GFXD_SET_WORDS; i++)
        live.words[i] = needed->words[i] & written->words[i];
    for (unsigned file = 0; file < GFXD_REGISTER_FILES; file++) {
        unsigned count = 0;
        for (unsigned i = gfxd_first_register(file) / 64; i < gfxd_first_register(file + 1) / 64; i++)
            count += live.words[i] ? (unsigned)__builtin_popcountll(live.words[i]) : 0;
        l->before[index].of[file] = (uint16_t)count;
        if (count >= l->peaks[file].count)
            l->peaks[file] = (gfxd_peak){count, address, live};
    }
}

static void count_block(solver *s, uint32_t block, gfxd_liveness *l) {
    gfxd_register_set written = supply_after(s, block).written;
    uint64_t address = s->flow->blocks[block].end;
    demand d;
    demand_after(s, block, &d);
    for (uint32_t i = s->effects.block_starts[block + 1]; i-- > s->effects.block_starts[block];) {
        const gfxd_effect *e = &s->effects.items[i];
        step_back(s, &d, i);
        for (uint32_t k = e->first_access; k < e->first_access + e->access_count; k++)
            for (uint32_t bits = s->first_writes[k], r = s->effects.accesses[k].first; bits; bits >>= 1, r++)
                gfxd_set_remove(&written, r, bits & 1);
        address -= e->size;
        record(l, i, address, &d.needed, &written);
    }
}

static bool prepare(solver *s, gfxd_arena *arena, gfxd_error *err) {
    const uint32_t blocks = s->flow->block_count;
    s->supplies = gfxd_arena_alloc(arena, blocks, sizeof *s->supplies, err);
    s->demands = gfxd_arena_alloc(arena, blocks, sizeof *s->demands, err);
    s->places = gfxd_arena_alloc(arena, blocks, sizeof *s->places, err);
    s->is_stale = gfxd_arena_alloc(arena, blocks, sizeof *s->is_stale, err);
    s->notes = gfxd_arena_alloc(arena, s->effects.count, sizeof *s->notes, err);
    s->first_writes = gfxd_arena_alloc(arena, s->effects.access_count, sizeof *s->first_writes, err);
    if (!s->supplies || !s->demands || !s->places || !s->is_stale || !s->notes || !s->first_writes)
        return false;
    for (uint32_t i = 0; i < blocks; i++) {
        s->places[s->flow->postorder[i]] = i;
        s->demands[i].needed = (gfxd_register_set){{0}};
        s->demands[i].wait_count = 0;
    }
    uint32_t rejoins = 0;
    for (uint32_t i = 0; i < s->effects.count; i++) {
        s->notes[i].rejoin = rejoins;
        rejoins += s->effects.items[i].restores_from != GFXD_HOME_NONE;
    }
    s->rejoins = gfxd_arena_alloc(arena, rejoins, sizeof *s->rejoins, err);
    for (uint32_t i = 0; s->rejoins && i < rejoins; i++)
        s->rejoins[i] = (rejoin){.merged_into = i};
    return s->rejoins;
}

bool gfxd_liveness_find(gfxd_liveness *liveness, const gfxd_flow *flow, gfxd_arena *arena, gfxd_error *err) {
    *liveness = (gfxd_liveness){0};
    if (!flow->block_count)
        return true;
    gfxd_arena scratch = {0};
    solver s = {flow};
    if (gfxd_effects_find(&s.effects, flow, &scratch, err) && prepare(&s, &scratch, err))
        liveness->before = gfxd_arena_alloc(arena, s.effects.count, sizeof *liveness->before, err);
    if (liveness->before) {
        flow_forwards(&s);
        flow_backwards(&s);
        liveness->count = s.effects.count;
        liveness->is_incomplete = s.effects.undecoded;
        for (uint32_t block = flow->block_count; block--;) {
            count_block(&s, block, liveness);
            liveness->is_incomplete |= flow->blocks[block].exit == GFXD_EXIT_INDIRECT;
        }
    }
    gfxd_arena_free(&scratch);
    return liveness->before;
}
