/* Which sections the source has, and of what type. */
#ifndef GFXD_LISTING_ASM_SECTIONS_H
#define GFXD_LISTING_ASM_SECTIONS_H

#include "elf/elf.h"

/* Whether the source has that section. */
bool gfxd_asm_keeps(const gfxd_section *section);
/* As in "progbits"; NULL for one that a linker makes. */
const char *gfxd_asm_section_type(const gfxd_section *section);

#endif
