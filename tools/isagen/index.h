/* The two table look-ups that lead from an instruction's first word to the few variants it can be. */
#ifndef ISAGEN_INDEX_H
#define ISAGEN_INDEX_H

#include "variants.h"

/* Returns where the buckets start. */
uint32_t build_index(variants all);

#endif
