/* A kernel's instruction mix as text. */
#ifndef GFXD_RENDER_MIX_H
#define GFXD_RENDER_MIX_H

#include "analysis/mix.h"
#include "base/out.h"

/* `mix` is NULL if the code could not be read. */
void gfxd_write_mix(gfxd_out *out, const gfxd_mix *mix);

#endif
