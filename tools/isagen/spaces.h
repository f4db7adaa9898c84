/* Turning the rules of a space into a table of what each value of a field selects. */
#ifndef ISAGEN_SPACES_H
#define ISAGEN_SPACES_H

#include "context.h"

typedef struct {
    gfxd_space table;
    bool starts_blank; /* the value 0 is valid and has no text */
} built_space;

/* Before any other: stores the atoms that the decoder knows by number. */
void start_spaces(void);
/* For values of `width` bits. `own` is the operand, or NULL for a modifier; `space` is NULL for a number. */
built_space build_space(const context *c, const typed_operand *own, const block *space, unsigned width);
gfxd_isa_span build_symbols(const context *c, const block *symbols);
gfxd_isa_span build_counters(const context *c, const block *counters);
/* Sets the largest value of each counter that the block gives the target, by its gfxd_wait_counter. */
void add_counter_limits(const context *c, const block *counters, uint8_t *limits);
/* A target has the constants up to the first whose condition fails. */
size_t count_constants(const context *c);
void build_constants(const description *isa);

#endif
