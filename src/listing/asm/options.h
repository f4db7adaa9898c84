/* What the caller of the source writer chooses and supplies. */
#ifndef GFXD_LISTING_ASM_OPTIONS_H
#define GFXD_LISTING_ASM_OPTIONS_H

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

#endif
