/* Making a loaded section of a linked file smaller, while all else keeps its address. */
#ifndef GFXD_REWRITE_SEGMENTS_H
#define GFXD_REWRITE_SEGMENTS_H

#include "rewrite/elf_edit.h"

/* The section keeps its start. It keeps its size too, unless the file can shrink by a page or more. */
void gfxd_shrink_loaded(gfxd_elf_edit *edit, size_t section, gfxd_patchwork content);

#endif
