/* What the readers of each form of metadata share: how they give the kernels that it states. */
#ifndef GFXD_KERNEL_STATED_H
#define GFXD_KERNEL_STATED_H

#include "base/text.h"
#include "kernel/record.h"
#include "kernel/symbol.h"

typedef struct {
    const char *key; /* NULL after the last */
    gfxd_kernel_property property;
} gfxd_stated_count;

/* Fails because the value of that key is not a count. */
void gfxd_refuse_count(const char *key, uint64_t offset, gfxd_error *err);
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

/* `name` has a NUL after it. */
typedef bool gfxd_name_test(void *context, gfxd_text name);

#endif
