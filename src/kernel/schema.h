/* Whether HSA metadata has the keys that it must have, and each value the type that its key allows. */
#ifndef GFXD_KERNEL_SCHEMA_H
#define GFXD_KERNEL_SCHEMA_H

#include "base/text.h"

/* `r` holds one sound value. The error names the first fault. Unknown keys are none. */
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
