/* Variables, constants and kernel descriptors as assembly. */
#ifndef GFXD_LISTING_ASM_DATA_H
#define GFXD_LISTING_ASM_DATA_H

#include "listing/asm/writer.h"

bool gfxd_asm_find_descriptors(gfxd_asm *source);
/* Where its descriptor says that the code starts. Not settled in a relocatable object. */
gfxd_asm_target gfxd_asm_entry_of(const gfxd_asm *source, const gfxd_kernel *kernel);
/* The rest of a section, `from` that offset on. */
void gfxd_asm_write_data(gfxd_asm *source, uint32_t index, uint64_t from);
/* `size` bytes from the first of these symbols on, which are zeros if the file has none. */
void gfxd_asm_write_span(gfxd_asm *source, uint32_t section, gfxd_symbols symbols, uint64_t size,
                         gfxd_reader bytes);
void gfxd_asm_write_bytes(gfxd_out *out, gfxd_reader bytes);

#endif
