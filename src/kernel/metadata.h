/* The kernels in the metadata of HSA code objects. That of v3 and later is read here, where it lies. */
#ifndef GFXD_KERNEL_METADATA_H
#define GFXD_KERNEL_METADATA_H

#include "base/text.h"
#include "kernel/kernel.h"

bool gfxd_is_metadata_note(const gfxd_note *note);
gfxd_reader gfxd_note_reader(const gfxd_note *note, gfxd_error *err);

/* A record in which nothing is known. */
gfxd_kernel gfxd_kernel_unknown(void);
/* Adds one to a list that only this function has grown. NULL and an error without memory. */
gfxd_kernel *gfxd_kernel_append(gfxd_kernel_list *list, gfxd_arena *arena, gfxd_error *err);

typedef struct {
    const char *key; /* NULL after the last */
    gfxd_kernel_property property;
} gfxd_stated_count;

/* Stores those that a checked map has. `offset` is the place to give in an error. */
void gfxd_take_counts(gfxd_kernel *kernel, gfxd_text map, const gfxd_stated_count *counts, uint64_t offset,
                      gfxd_error *err);

/* `stated` has what the metadata says. Neither its name nor `symbol` has a NUL after it. */
typedef void gfxd_metadata_visitor(void *context, const gfxd_kernel *stated, gfxd_text symbol);

/* The name that the symbols have for such a kernel, with no NUL after it. */
static inline gfxd_text gfxd_stated_owner(const gfxd_kernel *stated, gfxd_text symbol) {
    if (gfxd_text_ends(symbol, GFXD_DESCRIPTOR_SUFFIX))
        return (gfxd_text){symbol.data, symbol.size - strlen(GFXD_DESCRIPTOR_SUFFIX)};
    return symbol.size ? symbol : stated->name;
}

/* Visits the kernels of all the metadata, of any version, up to any damage. */
void gfxd_stated_kernels(gfxd_elf *elf, gfxd_metadata_visitor *visit, void *context, gfxd_error *err);

/* `name` has a NUL after it. */
typedef bool gfxd_name_test(void *context, gfxd_text name);

/* A note's metadata with only the wanted kernels, in `arena`; empty if there are none. */
gfxd_text gfxd_metadata_select(const gfxd_note *note, gfxd_name_test *wanted, void *context,
                               gfxd_arena *arena, gfxd_error *err);

#endif
