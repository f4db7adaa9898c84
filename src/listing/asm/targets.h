/* What an address in the file is written against, so that it still leads to the same thing when the source is
 * edited. */
#ifndef GFXD_LISTING_ASM_TARGETS_H
#define GFXD_LISTING_ASM_TARGETS_H

#include "listing/asm/writer.h"

bool gfxd_asm_find_landmarks(gfxd_asm *source);
/* For a pointer that is made or kept in section `from`. */
gfxd_asm_target gfxd_asm_target_of(const gfxd_asm *source, uint32_t from, gfxd_pointer pointer);
/* `counter` is the program counter that its distance is added to, or 0 if that is not known. */
gfxd_asm_target gfxd_asm_target_of_reloc(const gfxd_asm *source, const gfxd_reloc *reloc, uint64_t counter);
void gfxd_asm_write_target(const gfxd_asm *source, gfxd_asm_target target, uint64_t addend);
void gfxd_asm_need_mark(gfxd_asm *source, gfxd_asm_target target);
/* Once all are known, and before any is defined. */
void gfxd_asm_sort_marks(gfxd_asm *source);
/* In front of `size` bytes at `address`: the marks up to their end that are not yet defined. */
void gfxd_asm_define_marks(gfxd_asm *source, uint32_t section, uint64_t address, uint64_t size);
/* Counts an address that an edit can leave wrong, and says so in a comment. */
void gfxd_asm_note_unrelocated(gfxd_asm *source, const char *why);

#endif
