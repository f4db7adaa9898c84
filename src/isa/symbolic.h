/* Fields whose value is a number or has a structure of its own, such as wait counts and swizzles. */
#ifndef GFXD_ISA_SYMBOLIC_H
#define GFXD_ISA_SYMBOLIC_H

#include "isa/instruction.h"

/* `width` is that of the field, in bits. */
char *gfxd_put_styled(char *at, const gfxd_isa *isa, gfxd_style style, uint32_t value, unsigned width);

#endif
