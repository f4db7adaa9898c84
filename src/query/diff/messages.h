/* What `diff` says about its gates, and about figures that it could not compare. */
#ifndef GFXD_QUERY_DIFF_MESSAGES_H
#define GFXD_QUERY_DIFF_MESSAGES_H

#include "analysis/comparison.h"
#include "run/run.h"

/* What comes before and after a count of kernels. */
typedef struct {
    const char *before, *after;
} gfxd_caveat_words;

extern const gfxd_caveat_words gfxd_caveats[GFXD_CAVEAT_COUNT];

/* In turn. */
void gfxd_diff_say_gates(gfxd_run *run, const gfxd_comparison *comparison);

#endif
