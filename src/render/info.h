/* The text of `info`. */
#ifndef GFXD_RENDER_INFO_H
#define GFXD_RENDER_INFO_H

#include "run/rows.h"

extern const gfxd_view gfxd_info_text;

#endif
