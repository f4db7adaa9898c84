/* Spelling out every way in which a plan's choices can fall, so that the decoder tests bits only once. */
#ifndef ISAGEN_LAYOUTS_H
#define ISAGEN_LAYOUTS_H

#include "plan.h"

/* An instruction in one encoding, ready to be indexed. */
typedef struct {
    gfxd_candidate candidate;
    unsigned least_size;
} variant;

variant build_variant(const plan *p);

#endif
