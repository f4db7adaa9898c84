/* Searching bytes for the next place where one of some formats starts. */
#ifndef GFXD_CONTAINER_SEARCH_H
#define GFXD_CONTAINER_SEARCH_H

#include "container/format.h"

typedef struct {
    gfxd_text magic;
    size_t rare;            /* the index of the byte to look for, which is seldom in code or text */
    gfxd_format_test *test; /* may be NULL; it can count on no more than the first 64 bytes */
} gfxd_signature;

/* Moves `*at` to the next of the signatures and returns that one, or to the end and returns NULL. */
const gfxd_signature *gfxd_search(gfxd_range range, uint64_t *at, const gfxd_signature *const *signatures,
                                  size_t count, gfxd_error *err);

/* For going on after damage: the offset of the next one at or after `from`, or else the range's size. A
 * failure to read ends the search, and is left for whoever reads those bytes next to report. */
uint64_t gfxd_search_quietly(gfxd_range range, uint64_t from, const gfxd_signature *const *signatures,
                             size_t count);

#endif
