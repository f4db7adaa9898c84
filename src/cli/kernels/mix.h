/* A kernel's mix of instructions, for people and for programs. */
#ifndef GFXD_CLI_KERNELS_MIX_H
#define GFXD_CLI_KERNELS_MIX_H

#include "analysis/mix.h"
#include "base/out.h"

/* Whole lines. `mix` is NULL if the code was not found. */
void cli_mix_text(gfxd_out *out, const gfxd_mix *mix);
/* For cli_tree. */
void cli_mix_json(gfxd_out *out, const void *tree);

#endif
