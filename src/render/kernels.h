/* The text of `kernels`. */
#ifndef GFXD_RENDER_KERNELS_H
#define GFXD_RENDER_KERNELS_H

#include "run/rows.h"

extern const gfxd_view gfxd_kernels_text;

#endif
