/* The functions of one code object, for work that starts from its kernels. */
#ifndef GFXD_LISTING_OBJECT_CODE_H
#define GFXD_LISTING_OBJECT_CODE_H

#include "listing/function.h"

/* It must not move once it is open. */
typedef struct {
    gfxd_elf *elf;
    gfxd_lines *lines;
    gfxd_places places;
    gfxd_regions regions;
    gfxd_links links;
} gfxd_object_code;

/* Lives in the arena of `elf`. */
void gfxd_object_code_open(gfxd_object_code *code, gfxd_elf *elf, gfxd_lines *lines, gfxd_error *err);
/* The function that starts at a symbol of `places`, or NULL. */
const gfxd_region *gfxd_object_function_at(const gfxd_object_code *code, const gfxd_symbol *symbol);
/* The function that is the kernel's code, or NULL. */
const gfxd_region *gfxd_object_kernel_code(const gfxd_object_code *code, const gfxd_kernel *kernel);

#endif
