/* A kernel descriptor or an amd_kernel_code_t at the start of a region. */
#ifndef GFXD_COMPAT_OBJDUMP_DESCRIPTOR_H
#define GFXD_COMPAT_OBJDUMP_DESCRIPTOR_H

#include "run/code_walk.h"

/* The bytes that it takes, which may be more than the region has; 0 if there is none. */
size_t objdump_descriptor_size(const gfxd_region *region);
/* For a region that has one: an .amdhsa_kernel block, or the faults and the bytes. */
void objdump_write_descriptor(const gfxd_code_piece *piece, gfxd_out *out);

#endif
