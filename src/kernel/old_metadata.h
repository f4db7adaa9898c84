/* The kernels in the metadata of code objects v2, in the terms of later versions. */
#ifndef GFXD_KERNEL_OLD_METADATA_H
#define GFXD_KERNEL_OLD_METADATA_H

#include "kernel/stated.h"

/* Visits the kernels of a note with the role GFXD_NOTE_OLD_METADATA. */
void gfxd_old_metadata_kernels(const gfxd_note *note, gfxd_metadata_visitor *visit, void *context,
                               gfxd_arena *arena, gfxd_error *err);
/* The value of such a note with only the wanted kernels, in `arena`; empty if there are none. */
gfxd_text gfxd_old_metadata_select(gfxd_text value, gfxd_name_test *wanted, void *context, gfxd_arena *arena,
                                   gfxd_error *err);

#endif
