/* One code object as a source file for LLVM's assembler. */
#ifndef GFXD_LISTING_ASM_SOURCE_H
#define GFXD_LISTING_ASM_SOURCE_H

#include "base/out.h"
#include "container/image.h"

typedef struct {
    uint64_t unrelocated; /* addresses that an edit can leave wrong; each has a comment in the source */
} gfxd_asm_warnings;

/* `wave_size` is 0 for what the descriptors say. After an error, the source may be missing or incomplete. */
gfxd_asm_warnings gfxd_write_asm(const gfxd_image *image, unsigned wave_size, gfxd_out *out, gfxd_error *err);

#endif
