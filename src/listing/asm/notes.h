/* Notes as assembly: the metadata as YAML where the assembler will take it, and all else as bytes. */
#ifndef GFXD_LISTING_ASM_NOTES_H
#define GFXD_LISTING_ASM_NOTES_H

#include "listing/asm/writer.h"

void gfxd_asm_write_notes(gfxd_asm *source);

#endif
