/* Names as LLVM's assembler takes them, and other names for the symbols whose own it cannot take. */
#ifndef GFXD_LISTING_ASM_NAMES_H
#define GFXD_LISTING_ASM_NAMES_H

#include "listing/asm/writer.h"

bool gfxd_asm_choose_names(gfxd_asm *source);
bool gfxd_asm_can_name_kernel(const gfxd_asm *source, const gfxd_symbol *symbol);
/* Quoted if need be, and made unique. */
void gfxd_asm_write_name(const gfxd_asm *source, const gfxd_symbol *symbol);
/* The same where an instruction could take it for a register. */
void gfxd_asm_write_operand(const gfxd_asm *source, const gfxd_symbol *symbol);
void gfxd_asm_write_section_name(const gfxd_asm *source, gfxd_text name);
bool gfxd_asm_is_printable(gfxd_text text);

#endif
