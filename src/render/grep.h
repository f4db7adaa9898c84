/* `grep` for people: the hits under each function's name, or a table of the functions. */
#ifndef GFXD_RENDER_GREP_H
#define GFXD_RENDER_GREP_H

#include "run/rows.h"

extern const gfxd_view gfxd_grep_text;

#endif
