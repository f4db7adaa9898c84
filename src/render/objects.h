/* The text of `list` and `extract`. */
#ifndef GFXD_RENDER_OBJECTS_H
#define GFXD_RENDER_OBJECTS_H

#include "run/rows.h"

extern const gfxd_view gfxd_list_text, gfxd_extract_text;

#endif
