/* A code object without its debug sections. */
#ifndef GFXD_REWRITE_STRIP_H
#define GFXD_REWRITE_STRIP_H

#include "elf/elf.h"
#include "rewrite/piece_table.h"

/* Adds it to `out`. Returns false, and adds nothing, if it has none. */
bool gfxd_strip_debug(gfxd_elf *elf, gfxd_piece_table *out);

#endif
