/* The kernels in the MessagePack metadata of code objects v3 and later. */
#ifndef GFXD_KERNEL_METADATA_H
#define GFXD_KERNEL_METADATA_H

#include "kernel/kernel.h"

enum { GFXD_NT_AMDGPU_METADATA = 32 };

bool gfxd_is_metadata_note(const gfxd_note *note);
gfxd_reader gfxd_note_reader(const gfxd_note *note, gfxd_error *err);

/* A record in which nothing is known. */
gfxd_kernel gfxd_kernel_unknown(void);

/* `stated` has what the metadata says. Neither its name nor `symbol` has a NUL after it. */
typedef void gfxd_metadata_visitor(void *context, const gfxd_kernel *stated, gfxd_text symbol);

/* Visits the kernels of one metadata note, up to any damage. */
void gfxd_metadata_kernels(const gfxd_note *note, gfxd_metadata_visitor *visit, void *context,
                           gfxd_error *err);

/* `name` has a NUL after it. */
typedef bool gfxd_name_test(void *context, gfxd_text name);

/* A note's metadata with only the wanted kernels, in `arena`; empty if there are none. */
gfxd_text gfxd_metadata_select(const gfxd_note *note, gfxd_name_test *wanted, void *context,
                               gfxd_arena *arena, gfxd_error *err);

#endif
