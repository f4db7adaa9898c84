/* What the hardware rules out, though it can be decoded. LLVM's further demands are in llvm_assembler.c. */
#ifndef GFXD_ISA_LIMITS_H
#define GFXD_ISA_LIMITS_H

#include "isa/tables.h"

/* The gfxd_refuser bits of those who rule out one of its fields, by the ISA text's `demand` and `refuse`
 * lines. */
unsigned gfxd_field_refusers(const gfxd_instruction *instruction, gfxd_reader bytes);

/* Whether its operands together break a known limit. False does not promise that the instruction is legal. */
bool gfxd_operands_conflict(const gfxd_instruction *instruction);

#endif
