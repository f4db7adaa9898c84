/* The two table look-ups that lead from an instruction's first word to the few variants it can be. */
#ifndef ISAGEN_INDEX_H
#define ISAGEN_INDEX_H

#include "variants.h"

/* Returns where the buckets start. Fails if one word could be the instructions of two rows. */
uint32_t build_index(variants all, const char *target_name);

#endif
