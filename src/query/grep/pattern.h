/* An extended regular expression, compiled to machine code by PCRE2 and run over many lines at once. */
#ifndef GFXD_QUERY_GREP_PATTERN_H
#define GFXD_QUERY_GREP_PATTERN_H

#include "listing/search.h"

typedef struct gfxd_pattern gfxd_pattern;

/* NULL and an error if it is malformed. */
gfxd_pattern *gfxd_pattern_compile(const char *text, bool ignores_case, gfxd_error *err);
/* Makes machine code of it where the system allows that. It matches the same either way. */
void gfxd_pattern_speed_up(gfxd_pattern *pattern);
/* Takes NULL too. */
void gfxd_pattern_free(gfxd_pattern *pattern);

/* Takes a gfxd_pattern. From any thread. */
gfxd_matcher gfxd_pattern_search;

#endif
