#include "listing/pointers.h"

#include "listing/registers.h"

/* Loops nest less deeply than this. If they do not, nothing is carried past a label. */
enum { MOST_PASSES = 12 };

typedef struct {
    gfxd_known_half *halves;
    size_t count;
    bool is_reached;
} label_state;

typedef struct {
    gfxd_function *function;
    gfxd_arena *arena;
    gfxd_error *err;
    label_state *at_labels;
    gfxd_reference *references;
    size_t reference_count, reference_room;
    gfxd_known_registers known;
    bool is_reached, changed, forgets, failed;
} tracer;

/* Returns whether that has changed what is known at the label. */
static bool flow_into(tracer *t, const gfxd_label *label) {
    label_state *state = &t->at_labels[label - t->function->labels];
    if (!t->is_reached)
        return false;
    if (!state->is_reached) {
        state->halves = gfxd_arena_alloc(t->arena, t->known.count, sizeof *state->halves, t->err);
        t->failed |= !state->halves;
        state->count = state->halves ? t->known.count : 0;
        for (size_t i = 0; i < state->count; i++)
            state->halves[i] = t->known.halves[i];
        state->is_reached = true;
        return true;
    }
    const size_t before = state->count;
    state->count = 0;
    for (size_t i = 0; i < before; i++)
        if (gfxd_registers_agree(&t->known, &state->halves[i]))
            state->halves[state->count++] = state->halves[i];
    return state->count != before;
}

static void pass_label(tracer *t, const gfxd_label *label) {
    flow_into(t, label);
    const label_state *state = &t->at_labels[label - t->function->labels];
    t->is_reached = state->is_reached;
    t->known.count = t->forgets ? 0 : state->count;
    t->known.is_carrying = false;
    for (size_t i = 0; i < t->known.count; i++)
        t->known.halves[i] = state->halves[i];
}

static void add_reference(tracer *t, gfxd_reference reference) {
    if (t->reference_count == t->reference_room)
        t->references =
            gfxd_arena_grow(t->arena, t->references, t->reference_room++, sizeof reference, t->err);
    if (t->references)
        t->references[t->reference_count++] = reference;
    t->failed |= !t->references;
}

static void trace_step(tracer *t, const gfxd_step *step) {
    const gfxd_function *f = t->function;
    gfxd_instruction instruction;
    if (!gfxd_step_decode(f, step, &instruction)) {
        const gfxd_links here =
            gfxd_links_within(f->links, f->region->symbol->section, step->address, step->line.is.size);
        if (here.count)
            add_reference(t, (gfxd_reference){step->address, GFXD_REFERS_BY_RELOCATION, here.items->to});
        t->known = (gfxd_known_registers){.count = 0};
        return;
    }
    const gfxd_reference reference =
        gfxd_registers_apply(&t->known, &instruction, step->address, f->links, f->region->symbol->section);
    if (reference.kind != GFXD_REFERS_TO_NOTHING)
        add_reference(t, reference);
    t->is_reached |= t->known.count != 0; /* it may be, by a long jump that is not known yet */

    const gfxd_label *target = step->target;
    if (reference.kind == GFXD_REFERS_BY_JUMP && !reference.to.symbol)
        target = gfxd_function_label_at(f, reference.to.value);
    if (target && flow_into(t, target) && target->address <= step->address)
        t->changed = true;
    if (instruction.opcode->category == GFXD_CLASS_JUMP || instruction.opcode->category == GFXD_CLASS_END) {
        t->is_reached = false;
        t->known.count = 0;
    }
}

bool gfxd_find_references(gfxd_function *function, gfxd_arena *arena, gfxd_error *err) {
    tracer t = {function, arena, err,
                gfxd_arena_alloc(arena, function->label_count, sizeof(label_state), err), .changed = true};
    if (!t.at_labels)
        return false;
    memset(t.at_labels, 0, function->label_count * sizeof *t.at_labels);
    function->reference_count = 0;
    for (unsigned pass = 0; t.changed && !t.forgets && !t.failed; pass++) {
        t.known = (gfxd_known_registers){.count = 0};
        t.reference_count = 0;
        t.is_reached = true;
        t.changed = false;
        t.forgets = pass == MOST_PASSES;
        gfxd_step step;
        for (gfxd_steps steps = gfxd_steps_start(function); !t.failed && gfxd_steps_next(&steps, &step);) {
            if (step.label)
                pass_label(&t, step.label);
            trace_step(&t, &step);
        }
    }
    function->references = t.references;
    function->reference_count = t.failed ? 0 : t.reference_count;
    return !t.failed;
}
