/* `grep`: the instructions whose text matches a pattern. */
#ifndef GFXD_QUERY_GREP_GREP_H
#define GFXD_QUERY_GREP_GREP_H

#include "query/query.h"

/* A function that has a hit. A row of matches is about one of its hits. */
typedef struct {
    gfxd_origin origin;
    const gfxd_image *image;
    gfxd_text kernel, demangled;
    bool is_kernel;
    uint64_t count; /* of the hits so far, so 1 in the function's first match */
    uint64_t address;
    gfxd_text text;
} gfxd_grep_row;

/* The parts of either table. The one of matches has the first, and the one of functions may have the second.
 */
enum { GFXD_WITH_HIT = 1, GFXD_WITH_HIT_COUNT = 2 };

extern const gfxd_query_type gfxd_grep_query;

#endif
