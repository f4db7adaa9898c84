/* One code object as a source file for LLVM's assembler. */
#ifndef GFXD_LISTING_ASM_SOURCE_H
#define GFXD_LISTING_ASM_SOURCE_H

#include "base/out.h"
#include "base/reader.h"
#include "container/image.h"

typedef struct {
    unsigned wave_size; /* 0 for what the descriptors say */
    /* Says where the image is from, on one line. */
    void (*write_origin)(gfxd_out *out, const gfxd_image *image);
    /* Writes checked MessagePack as the YAML that .amdgpu_metadata takes. */
    void (*write_metadata)(gfxd_out *out, gfxd_text packed);
} gfxd_asm_options;

typedef struct {
    uint64_t unrelocated; /* addresses that an edit can leave wrong; each has a comment in the source */
} gfxd_asm_warnings;

/* After an error, the source may be missing or incomplete. */
gfxd_asm_warnings gfxd_write_asm(const gfxd_image *image, const gfxd_asm_options *options, gfxd_out *out,
                                 gfxd_error *err);

#endif
