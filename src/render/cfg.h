/* `cfg` for Graphviz: a graph for each function. */
#ifndef GFXD_RENDER_CFG_H
#define GFXD_RENDER_CFG_H

#include "run/rows.h"

extern const gfxd_view gfxd_cfg_dot;

#endif
