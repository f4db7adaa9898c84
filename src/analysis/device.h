/* Which of a bundle's images the HIP runtime would load on a device. */
#ifndef GFXD_ANALYSIS_DEVICE_H
#define GFXD_ANALYSIS_DEVICE_H

#include "container/image.h"

/* A processor or a product, then any features. Those left out get their usual settings: sramecc on, xnack
 * off. */
bool gfxd_device_parse(const char *text, gfxd_target *device, gfxd_error *err);

/* One image, as the runtime chooses it and as the loader then tests it. */
typedef struct {
    gfxd_target listed, own;
    bool lacks_generic_version;
    bool is_for_other_system; /* PAL or Mesa, not HSA */
    bool is_unlinked;
} gfxd_candidate_image;

/* False if the runtime would not look at it. `elf` is empty unless the image is a code object. */
bool gfxd_candidate_of(const gfxd_image *image, const gfxd_elf *elf, gfxd_candidate_image *candidate);

/* From the best to the worst. */
typedef enum { GFXD_LOADS_EXACT, GFXD_LOADS_GENERIC, GFXD_LOADS_SPIRV, GFXD_LOADS_NOT } gfxd_load_kind;

typedef struct {
    gfxd_load_kind kind;
    const gfxd_candidate_image *chosen; /* NULL if none is; it may be one that the loader refuses */
} gfxd_load;

gfxd_load gfxd_device_choose(const gfxd_target *device, const gfxd_candidate_image *candidates, size_t count);

#endif
