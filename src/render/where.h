/* `where` for people: the instructions around each address, and its inline stack. */
#ifndef GFXD_RENDER_WHERE_H
#define GFXD_RENDER_WHERE_H

#include "run/rows.h"

extern const gfxd_view gfxd_where_text;

#endif
