/* Notes as a YAML stream. */
#ifndef GFXD_RENDER_NOTES_H
#define GFXD_RENDER_NOTES_H

#include "run/rows.h"

extern const gfxd_view gfxd_notes_text;

#endif
