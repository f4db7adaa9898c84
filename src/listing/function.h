/* A function as people read it: instructions, labels where branches lead, and what is called or pointed at.
 */
#ifndef GFXD_LISTING_FUNCTION_H
#define GFXD_LISTING_FUNCTION_H

#include "listing/lines.h"
#include "listing/links.h"
#include "listing/regions.h"

typedef struct {
    uint64_t address;
    const gfxd_symbol *symbol; /* NULL if the file has no name for it */
    size_t number;             /* among those with no name */
} gfxd_label;

typedef enum {
    GFXD_REFERS_TO_NOTHING,
    GFXD_REFERS_BY_ADDRESS, /* it completes an address in registers */
    GFXD_REFERS_BY_CALL,
    GFXD_REFERS_BY_JUMP,
    GFXD_REFERS_BY_RELOCATION, /* in some other way, which a linker is to fill in */
} gfxd_reference_kind;

/* Where the distance from a program counter stands in the code. An address of 0 is a part that has no
 * literal. */
typedef struct {
    uint64_t counter;   /* 0 if it is added to anything else */
    uint64_t low, high; /* the addresses of the literals; the same if one holds it all */
    bool is_relocated;  /* by the file, in which case no literals are given */
} gfxd_distance;

typedef struct {
    uint64_t address; /* of the instruction */
    gfxd_reference_kind kind;
    gfxd_pointer to;
    gfxd_distance distance;
} gfxd_reference;

typedef struct {
    const gfxd_region *region;
    const gfxd_links *links;
    gfxd_lines *lines;
    gfxd_reader code;
    /* gfxd_function_analyse fills in the rest. */
    size_t size_before_padding; /* which is one word, repeated to the region's end */
    gfxd_label *labels;         /* in address order, as are the references */
    size_t label_count;
    gfxd_reference *references;
    size_t reference_count;
    uint64_t *transfers; /* the addresses of its branches, jumps, calls and ends */
    size_t transfer_count;
} gfxd_function;

/* Fails for lack of memory. */
bool gfxd_function_analyse(gfxd_function *function, gfxd_arena *arena, gfxd_error *err);
/* NULL if there is none there. */
const gfxd_label *gfxd_function_label_at(const gfxd_function *function, uint64_t address);

typedef struct {
    uint64_t address;
    gfxd_line line;
    gfxd_symbols symbols;     /* that start here, in the first step the function's own too */
    const gfxd_label *label;  /* that starts here, or NULL */
    const gfxd_label *target; /* that it branches or jumps to, or NULL */
    gfxd_reference reference;
} gfxd_step;

typedef struct {
    const gfxd_function *function;
    gfxd_line_cursor cursor;
    size_t next_symbol, next_label, next_reference;
} gfxd_steps;

gfxd_steps gfxd_steps_start(const gfxd_function *function);
/* Each instruction in turn, padding too. None runs across a symbol: its start is then data. */
bool gfxd_steps_next(gfxd_steps *steps, gfxd_step *step);
/* A reader over that step's bytes. */
gfxd_reader gfxd_step_bytes(const gfxd_function *function, const gfxd_step *step);
/* With the VGPR banks that its text has. False for data. */
bool gfxd_step_decode(const gfxd_function *function, const gfxd_step *step, gfxd_instruction *out);

#endif
