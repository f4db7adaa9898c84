/* Symbols and relocations as directives. A reference is written as its present bytes and a .reloc line, so
 * that the object has the same bytes, and yet a linker updates them once anything has moved. */
#ifndef GFXD_LISTING_ASM_SYMBOLS_H
#define GFXD_LISTING_ASM_SYMBOLS_H

#include "listing/asm/writer.h"

/* Its binding, visibility and type, then its label. */
void gfxd_asm_define(const gfxd_asm *source, const gfxd_symbol *symbol);
void gfxd_asm_write_size(const gfxd_asm *source, const gfxd_symbol *symbol, bool ends_here);
void gfxd_asm_write_sectionless_symbols(const gfxd_asm *source);
/* A .reloc line up to its symbol, and then that. `anchor` is a label, or "." for the bytes that come next. */
void gfxd_asm_begin_relocation(const gfxd_asm *source, const char *anchor, uint64_t offset, uint32_t type);
/* A .reloc line for each of the file's relocations in these bytes, which start at `anchor`. */
void gfxd_asm_write_relocs(gfxd_asm *source, const char *anchor, uint32_t section, uint64_t address,
                           gfxd_reader bytes, uint64_t counter);

#endif
