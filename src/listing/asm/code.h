/* Functions as assembly. */
#ifndef GFXD_LISTING_ASM_CODE_H
#define GFXD_LISTING_ASM_CODE_H

#include "listing/asm/writer.h"

void gfxd_asm_find_marks_in(gfxd_asm *source, const gfxd_region *region);
void gfxd_asm_write_region(gfxd_asm *source, const gfxd_region *region, size_t number);

#endif
