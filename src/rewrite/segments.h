/* New content for a loaded section of a linked file, while all else keeps its address. */
#ifndef GFXD_REWRITE_SEGMENTS_H
#define GFXD_REWRITE_SEGMENTS_H

#include "rewrite/elf_edit.h"

/* The section keeps its start, and content that is larger than it is refused. If the file cannot shrink, the
 * section is padded with zeros and `why_not_smaller` says why. */
void gfxd_replace_loaded_section(gfxd_elf_edit *edit, size_t section, gfxd_piece_table content,
                                 gfxd_error *why_not_smaller);

#endif
