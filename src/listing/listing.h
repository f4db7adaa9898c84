/* A function as people read it: each instruction with its text, its labels and the name of what it refers to.
 */
#ifndef GFXD_LISTING_LISTING_H
#define GFXD_LISTING_LISTING_H

#include "base/out.h"
#include "listing/lines.h"
#include "program/program.h"

typedef struct {
    uint32_t index; /* of the instruction */
    uint32_t block; /* GFXD_NO_INDEX in data */
    uint64_t address;
    gfxd_line line;
    gfxd_symbols symbols;     /* that start here, in the first step the function's own too */
    const gfxd_label *label;  /* that starts here, or NULL */
    const gfxd_label *target; /* that it branches, jumps or calls to, or NULL */
    gfxd_reference reference;
} gfxd_step;

typedef struct {
    const gfxd_function *function;
    gfxd_lines *lines;
    uint32_t next, block;
    size_t next_symbol, next_reference;
} gfxd_steps;

/* For a function that has its blocks. */
static inline gfxd_steps gfxd_steps_start(const gfxd_function *function, gfxd_lines *lines) {
    return (gfxd_steps){function, lines};
}

enum { GFXD_LINES_AHEAD = 8, GFXD_RECORDS_AHEAD = 24 };

static inline gfxd_symbols gfxd_steps_pass_symbols(gfxd_steps *steps, uint64_t address) {
    const gfxd_symbols all = steps->function->region->symbols;
    const size_t first = steps->next_symbol;
    while (steps->next_symbol < all.count && all.items[steps->next_symbol].value <= address)
        steps->next_symbol++;
    return (gfxd_symbols){all.items + first, steps->next_symbol - first};
}

/* Fills in its reference and its target. */
void gfxd_step_find_reference(const gfxd_function *f, gfxd_step *step);

/* Each instruction in turn, up to the padding. */
static GFXD_ALWAYS_INLINE bool gfxd_steps_next(gfxd_steps *steps, gfxd_step *step) {
    const gfxd_function *f = steps->function;
    const uint32_t index = steps->next;
    if (index == f->count)
        return false;
    if (index + GFXD_RECORDS_AHEAD < f->count)
        GFXD_PREFETCH(f->insns[index + GFXD_RECORDS_AHEAD].is);
    if (index + GFXD_LINES_AHEAD < f->count)
        gfxd_line_expect(steps->lines, f->insns[index + GFXD_LINES_AHEAD].is);
    steps->next++;
    step->index = index;
    step->address = gfxd_address_of(f, index);
    step->line = gfxd_line_of(steps->lines, f->insns[index].is);
    step->symbols = gfxd_steps_pass_symbols(steps, step->address);
    step->label = step->target = NULL;
    step->reference.kind = GFXD_REFERS_TO_NOTHING;
    if (steps->block < f->block_count && f->blocks[steps->block].first == index)
        step->label = f->blocks[steps->block++].label;
    step->block = steps->block - 1;
    const bool is_listed = steps->next_reference < f->reference_count &&
                           f->references[steps->next_reference].address == step->address;
    steps->next_reference += is_listed;
    if (is_listed || (f->insns[index].flags & GFXD_HAS_TARGET))
        gfxd_step_find_reference(f, step);
    return true;
}

/* Whether the step's text ends in a distance that its target's label can stand for. */
static inline bool gfxd_step_names_label(const gfxd_step *step) {
    return step->target && (step->line.is.flags & GFXD_LINE_BRANCHES);
}

const char *gfxd_exit_remark(gfxd_exit exit);

/* For a step that refers to nothing: what there is to say of where it leads, or NULL. */
static inline const char *gfxd_step_remark(const gfxd_function *f, const gfxd_step *step) {
    const bool ends_block = (f->insns[step->index].flags & GFXD_TRANSFERS) &&
                            step->index == gfxd_last_of(&f->blocks[step->block]);
    return ends_block ? gfxd_exit_remark(f->blocks[step->block].exit) : NULL;
}

/* "kernel", "function", "data", or "code" where no symbol says. */
const char *gfxd_region_kind(const gfxd_region *region);

typedef struct {
    char text[32];
} gfxd_label_room;

/* The symbol's name, or one such as ".L3", which is put in `room`. */
gfxd_text gfxd_label_name(const gfxd_label *label, gfxd_label_room *room);

const char *gfxd_exit_name(gfxd_exit exit);
/* That of the exit that it leaves by, or else "fall-through". */
const char *gfxd_edge_name(const gfxd_function *function, const gfxd_edge *edge);
/* As in "calls ", to stand before what is referred to. */
const char *gfxd_reference_verb(gfxd_reference_kind kind);
/* As in "table+0x10". */
void gfxd_write_referent(gfxd_out *out, const gfxd_function *function, gfxd_pointer to);
/* As in "in loop .L2, depth 1", for a block that is in one. */
void gfxd_write_loop_mark(gfxd_out *out, const gfxd_function *function, uint32_t block);

#endif
