#include "steps.h"

enum { MAX_DEPTH = 16 };

static void flatten(context *c, const block *b, unsigned shift, unsigned depth, steps *out) {
    FOR_EACH(const statement, s, b->statements) {
        if (depth > MAX_DEPTH || out->count == MAX_STEPS)
            die(s->at, "too many statements; does an encoding use itself?");
        if (s->kind != DO_SET && s->kind != DO_USE)
            out->items[out->count++] = (step){s, shift};
        else if (!holds(c, NULL, &s->when))
            continue;
        else if (s->kind == DO_SET)
            apply(c, s->settings);
        else
            flatten(c, s->blocks[0], shift + s->number, depth + 1, out);
    }
}

void collect_steps(context *c, const block *b, steps *out) {
    out->count = 0;
    flatten(c, b, 0, 0, out);
}

void apply_block(context *c, const block *b) {
    steps unused;
    collect_steps(c, b, &unused);
}
