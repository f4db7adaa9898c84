/* Code in the layout of `llvm-objdump -d`. */
#ifndef GFXD_COMPAT_OBJDUMP_LISTING_H
#define GFXD_COMPAT_OBJDUMP_LISTING_H

#include "compat/objdump/relocations.h"
#include "compat/objdump/sources.h"
#include "run/code_walk.h"

/* What -r, -l and -S add to a gfxd_code, as its `own`. */
typedef struct {
    objdump_relocations relocations;
    objdump_sources sources;
} objdump_extras;

/* The code's context is the request. */
void objdump_write_region(const gfxd_code_piece *piece, gfxd_out *out);

#endif
