/* The statements of a block for one instruction, with those of the blocks that it uses. */
#ifndef ISAGEN_STEPS_H
#define ISAGEN_STEPS_H

#include "context.h"

enum { MAX_STEPS = 256 };

/* A statement, and how far the `use` lines that led to it have shifted its bits. */
typedef struct {
    const statement *does;
    unsigned shift;
} step;

typedef struct {
    step items[MAX_STEPS];
    size_t count;
} steps;

/* Follows `use` lines, and applies the `set` lines that hold. */
void apply_block(context *c, const block *b);
/* Does the same, and lists all other statements. */
void collect_steps(context *c, const block *b, steps *out);

#endif
