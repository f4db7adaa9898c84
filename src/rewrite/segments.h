/* Making a loaded section of a linked file smaller, while all else keeps its address. */
#ifndef GFXD_REWRITE_SEGMENTS_H
#define GFXD_REWRITE_SEGMENTS_H

#include "rewrite/elf_edit.h"

/* The section keeps its start. If the file cannot shrink it keeps its size too, and `why_not` says why. */
void gfxd_shrink_loaded(gfxd_elf_edit *edit, size_t section, gfxd_patchwork content, gfxd_error *why_not);

#endif
