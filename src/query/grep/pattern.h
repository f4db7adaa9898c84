/* An extended regular expression, compiled to machine code by PCRE2 and run over many lines at once. */
#ifndef GFXD_CLI_GREP_PATTERN_H
#define GFXD_CLI_GREP_PATTERN_H

#include "listing/search.h"

typedef struct cli_pattern cli_pattern;

/* NULL and an error if it is malformed. */
cli_pattern *cli_pattern_compile(const char *text, bool ignores_case, gfxd_error *err);
void cli_pattern_free(cli_pattern *pattern);

/* Takes a cli_pattern. From any thread. */
gfxd_matcher cli_pattern_search;

#endif
