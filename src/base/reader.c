#include "base/reader.h"

#include <inttypes.h>

void gfxd_reader_overrun(gfxd_reader *r, uint64_t wanted) {
    gfxd_fail(r->err, gfxd_reader_offset(r), "data ends after %zu of %" PRIu64 " bytes", gfxd_reader_left(r),
              wanted);
    r->pos = r->size;
}

gfxd_reader gfxd_read_part(gfxd_reader *r, uint64_t size) {
    const uint64_t origin = gfxd_reader_offset(r);
    return gfxd_text_reader(gfxd_read_text(r, size), origin, r->err);
}
