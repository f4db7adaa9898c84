/* `disasm` for people. */
#ifndef GFXD_RENDER_DISASM_TEXT_H
#define GFXD_RENDER_DISASM_TEXT_H

#include "run/rows.h"

extern const gfxd_view gfxd_disasm_text;

#endif
