/* Amounts, counts and colour in text for people. */
#ifndef GFXD_RENDER_WORDS_H
#define GFXD_RENDER_WORDS_H

#include "base/colors.h"
#include "base/text.h"
#include "run/run.h"

/* Printable text, in `color` if that is not NULL and the run has colour. */
void gfxd_write_colored(const gfxd_run *run, gfxd_out *out, const char *color, gfxd_text text);

typedef struct {
    char text[32];
} gfxd_amount;

/* As in "1.5 MiB". */
gfxd_amount gfxd_amount_of_bytes(uint64_t bytes);
/* As in "1 kernel" and "2 kernels". */
void gfxd_out_count(gfxd_out *out, uint64_t count, const char *noun);

#endif
