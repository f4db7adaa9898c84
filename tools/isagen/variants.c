#include "variants.h"

#include "output.h"
#include "steps.h"

/* A row as one target has it. */
typedef struct {
    const row *row;
    const char *name;
    unsigned opcode;
} instance;

typedef struct {
    const context *of_target;
    LIST(instance) instances;
    variants built;
    plan first, second;
} builder;

/* The nearest ancestor that gives an opcode decides, and so does the nearest that gives a name. */
static bool inherit(const context *c, const row *r, instance *out) {
    const placement *nearest = NULL;
    *out = (instance){r};
    for (int t = c->target; t != NO_PARENT && !out->name; t = c->isa->targets.items[t].parent) {
        FOR_EACH(const placement, p, r->placements) {
            if (p->target != t)
                continue;
            nearest = nearest ? nearest : p;
            out->name = p->new_name;
        }
    }
    out->name = out->name ? out->name : r->name;
    out->opcode = nearest ? (unsigned)nearest->opcode : 0;
    return nearest && nearest->opcode != REMOVED;
}

static context family_context(const builder *b, const instance *i) {
    context c = row_context(b->of_target, i->row);
    apply_block(&c, i->row->family);
    return c;
}

static void add_variant(builder *b, const instance *i, const instance *partner) {
    variant *v = APPEND(b->built);
    b->first.facts.semantics = short_index(store_semantics(&b->first.semantics, 1), "meanings");
    *v = build_variant(&b->first);
    v->rows[0] = i->row;
    v->rows[1] = partner ? partner->row : NULL;
    v->name = partner ? formatted("%s :: %s", i->name, partner->name) : i->name;
}

static void add_single(builder *b, const context *c, const instance *i, const statement *as) {
    if (!make_plan(*c, i->row, as->blocks[0], i->opcode + as->number, 0, &b->first))
        return;
    b->first.facts.name = store_name(formatted("%s%s", i->name, as->suffix));
    add_variant(b, i, NULL);
}

static void add_pairs(builder *b, const context *c, const instance *i, const statement *pair) {
    FOR_EACH(const instance, partner, b->instances) {
        if (partner->row->family != i->row->family)
            continue;
        const context of_partner = family_context(b, partner);
        if (!holds(&of_partner, NULL, &pair->when) ||
            !make_plan(*c, i->row, pair->blocks[0], i->opcode, 0, &b->first) ||
            !make_plan(of_partner, partner->row, pair->blocks[1], partner->opcode, GFXD_DECOR_SECOND_HALF,
                       &b->second))
            continue;
        join_plans(&b->first, &b->second);
        b->first.facts.name = store_name(i->name);
        b->first.facts.second_name = store_name(partner->name);
        add_variant(b, i, partner);
    }
}

/* Of the lines that name one encoding, the first that holds counts. */
static void add_row(builder *b, const instance *i) {
    const context c = family_context(b, i);
    const block *previous = NULL;
    FOR_EACH(const statement, s, i->row->family->statements) {
        if ((s->kind != DO_AS && s->kind != DO_PAIR) || s->blocks[0] == previous ||
            !holds(&c, NULL, &s->when))
            continue;
        previous = s->blocks[0];
        if (s->kind == DO_AS)
            add_single(b, &c, i, s);
        else
            add_pairs(b, &c, i, s);
    }
}

variants build_variants(const context *of_target) {
    builder *b = allocate(sizeof *b);
    b->of_target = of_target;
    FOR_EACH(const row, r, of_target->isa->rows) {
        instance i;
        if (inherit(of_target, r, &i))
            *APPEND(b->instances) = i;
    }
    FOR_EACH(const instance, i, b->instances)
        add_row(b, i);
    return b->built;
}
