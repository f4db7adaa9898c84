/* What pruning saves, as text. */
#ifndef GFXD_RENDER_PRUNE_H
#define GFXD_RENDER_PRUNE_H

#include "run/rows.h"

extern const gfxd_view gfxd_prune_text;

#endif
