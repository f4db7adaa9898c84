/* An extended regular expression, compiled to machine code by PCRE2 and run over many lines at once. */
#ifndef GFXD_CLI_GREP_PATTERN_H
#define GFXD_CLI_GREP_PATTERN_H

#include "base/reader.h"

typedef struct cli_pattern cli_pattern;

/* NULL and an error if it is malformed. */
cli_pattern *cli_pattern_compile(const char *text, bool ignores_case, gfxd_error *err);
void cli_pattern_free(cli_pattern *pattern);

/* Is given the start of a line that matches. */
typedef void cli_match_visitor(void *context, size_t start);

/* Each of the lines ends with a line feed. From any thread. */
void cli_pattern_search(const cli_pattern *pattern, gfxd_text lines, cli_match_visitor *visit, void *context,
                        gfxd_error *err);

#endif
