/* Myers' greedy search for the shortest edit. It is cut off after so many edits and started again from the
 * furthest point, which keeps the time linear for sequences with little in common. */
#include "analysis/alignment.h"

enum { MOST_EDITS = 2000 };

typedef struct {
    gfxd_sequence a, b; /* what is left of them */
    size_t *matches;    /* for a.items[0] on */
    size_t b_start;
    size_t *reach; /* a triangle: how far into `a` so many edits lead, of which so many are deletions */
} search;

typedef struct {
    size_t edits, deletions;
} point;

static size_t *reach_of(const search *s, point p) {
    return &s->reach[p.edits * (p.edits + 1) / 2 + p.deletions];
}

static size_t in_b(point p, size_t in_a) {
    return in_a - p.deletions + (p.edits - p.deletions);
}

/* Where in `a` the last edit leaves off, and the point before it. GFXD_UNMATCHED if that is past an end. */
static size_t arrive(const search *s, point p, point *from) {
    if (!p.edits)
        return 0;
    const point inserting = {p.edits - 1, p.deletions}, deleting = {p.edits - 1, p.deletions - 1};
    const size_t kept = p.deletions < p.edits ? *reach_of(s, inserting) : GFXD_UNMATCHED;
    const size_t dropped = p.deletions ? *reach_of(s, deleting) : GFXD_UNMATCHED;
    const bool can_insert = kept != GFXD_UNMATCHED && in_b(p, kept) <= s->b.count;
    if (dropped < s->a.count && (!can_insert || dropped >= kept)) {
        *from = deleting;
        return dropped + 1;
    }
    *from = inserting;
    return can_insert ? kept : GFXD_UNMATCHED;
}

static point explore(const search *s) {
    point best = {0, 0}, from;
    size_t furthest = 0;
    for (point p = {0, 0}; p.edits <= MOST_EDITS && furthest < s->a.count + s->b.count; p.edits++)
        for (p.deletions = 0; p.deletions <= p.edits; p.deletions++) {
            size_t x = arrive(s, p, &from), y = in_b(p, x);
            while (x < s->a.count && y < s->b.count && s->a.items[x] == s->b.items[y])
                x++, y++;
            *reach_of(s, p) = x;
            if (x != GFXD_UNMATCHED && x + y > furthest) {
                furthest = x + y;
                best = p;
            }
        }
    return best;
}

/* Notes the matches on the way to the point, and moves the search's start there. */
static void advance(search *s, point end) {
    for (point p = end, from = end;; p = from) {
        for (size_t x = arrive(s, p, &from); x < *reach_of(s, p); x++)
            s->matches[x] = s->b_start + in_b(p, x);
        if (!p.edits)
            break;
    }
    const size_t x = *reach_of(s, end), y = in_b(end, x);
    *s = (search){{s->a.items + x, s->a.count - x},
                  {s->b.items + y, s->b.count - y},
                  s->matches + x,
                  s->b_start + y,
                  s->reach};
}

size_t *gfxd_align(gfxd_sequence a, gfxd_sequence b, gfxd_arena *arena, gfxd_error *err) {
    const size_t edits = a.count + b.count < MOST_EDITS ? a.count + b.count : MOST_EDITS;
    size_t *matches = gfxd_arena_alloc(arena, a.count, sizeof *matches, err);
    size_t *reach = gfxd_arena_alloc(arena, (edits + 1) * (edits + 2) / 2, sizeof *reach, err);
    if (!matches || !reach)
        return NULL;
    for (size_t i = 0; i < a.count; i++)
        matches[i] = GFXD_UNMATCHED;
    while (a.count && b.count && a.items[a.count - 1] == b.items[b.count - 1])
        matches[--a.count] = --b.count;
    for (search s = {a, b, matches, 0, reach}; s.a.count && s.b.count;)
        advance(&s, explore(&s));
    return matches;
}
