#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>

bool gfxd_fail(gfxd_error *err, uint64_t offset, const char *format, ...) {
    if (gfxd_failed(err))
        return false;
    va_list args;
    va_start(args, format);
    (void)vsnprintf(err->what, sizeof err->what, format, args);
    va_end(args);
    err->offset = offset;
    return false;
}

bool gfxd_fail_no_memory(gfxd_error *err) {
    return gfxd_fail(err, GFXD_NO_OFFSET, "out of memory");
}
