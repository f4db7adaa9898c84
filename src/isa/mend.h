/* The decoder's way out of an operand that its field cannot select. */
#ifndef GFXD_ISA_MEND_H
#define GFXD_ISA_MEND_H

#include "isa/tables.h"

/* May put another in the place of the operand at `index`, which is of the kind GFXD_OPERAND_INVALID. */
typedef void gfxd_mender(void *context, const gfxd_operand_slot *slot, gfxd_instruction *instruction,
                         unsigned index);

/* As gfxd_decode. The mender is also asked about readings that are then given up. */
bool gfxd_decode_mending(const gfxd_isa *isa, gfxd_reader *code, gfxd_instruction *out, gfxd_mender *mend,
                         void *context);

#endif
