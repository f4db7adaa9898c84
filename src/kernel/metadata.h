/* The kernels in the metadata of HSA code objects. That of v3 and later is read here, where it lies. */
#ifndef GFXD_KERNEL_METADATA_H
#define GFXD_KERNEL_METADATA_H

#include "kernel/note.h"
#include "kernel/stated.h"

/* Visits the kernels of all the metadata, of any version, up to any damage. */
void gfxd_stated_kernels(gfxd_elf *elf, gfxd_metadata_visitor *visit, void *context, gfxd_error *err);

/* A note's metadata with only the wanted kernels, in `arena`; empty if there are none. */
gfxd_text gfxd_metadata_select(const gfxd_note *note, gfxd_name_test *wanted, void *context,
                               gfxd_arena *arena, gfxd_error *err);

#endif
