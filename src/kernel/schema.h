/* Whether HSA metadata has the keys that it must have, and each value the type that its key allows. */
#ifndef GFXD_KERNEL_SCHEMA_H
#define GFXD_KERNEL_SCHEMA_H

#include "base/text.h"

typedef struct {
    const char *key, *what; /* as in ".size" and "is missing" */
    bool is_missing;
    bool is_harmless; /* LLVM refuses it, but another producer may well mean it */
    uint64_t offset;
    gfxd_text kernel;  /* starts with the map of the kernel that it is in; else empty */
    uint64_t argument; /* that it is in, from 1; else 0 */
} gfxd_schema_fault;

/* Returns whether to go on. */
typedef bool gfxd_schema_visitor(void *context, const gfxd_schema_fault *fault);

/* For both, `r` holds one sound value. Unknown keys are no fault. */
void gfxd_schema_faults(gfxd_reader r, gfxd_schema_visitor *visit, void *context);
/* The error names the first fault. */
bool gfxd_check_schema(gfxd_reader r);

/* Skips these bytes if they come next. As no value is the start of another, that is the same value again. */
static inline bool gfxd_skip_repeat(gfxd_reader *r, gfxd_text value) {
    gfxd_reader ahead = *r;
    if (value.size > gfxd_reader_left(r) || !gfxd_text_equal(gfxd_read_text(&ahead, value.size), value))
        return false;
    r->pos = ahead.pos;
    return true;
}

#endif
