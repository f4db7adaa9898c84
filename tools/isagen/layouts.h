/* Spelling out every way in which a plan's choices can fall, so that the decoder tests bits only once. */
#ifndef ISAGEN_LAYOUTS_H
#define ISAGEN_LAYOUTS_H

#include "plan.h"

/* An instruction in one encoding, ready to be indexed. */
typedef struct {
    gfxd_candidate candidate;
    unsigned least_size;
    pattern bits;       /* those that all its layouts have */
    const row *rows[2]; /* the second is that of a pair, or NULL */
    const char *name;
} variant;

variant build_variant(const plan *p);

#endif
