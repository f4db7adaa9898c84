/* `diff` for people. */
#ifndef GFXD_RENDER_DIFF_TEXT_H
#define GFXD_RENDER_DIFF_TEXT_H

#include "run/rows.h"

extern const gfxd_view gfxd_diff_text;

#endif
