/* Amounts, counts and colour in text for people. */
#ifndef GFXD_CLI_WORDS_H
#define GFXD_CLI_WORDS_H

#include "cli/run.h"

/* Printable text, in `color` if that is not NULL and the run has colour. */
void cli_write_colored(const cli_run *run, gfxd_out *out, const char *color, gfxd_text text);

typedef struct {
    char text[32];
} cli_amount;

/* As in "1.5 MiB". */
cli_amount cli_bytes(uint64_t bytes);
/* As in "1 kernel" and "2 kernels". */
void cli_write_count(gfxd_out *out, uint64_t count, const char *noun);

#endif
