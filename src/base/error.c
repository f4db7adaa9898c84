#include "base/error.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static const char no_memory[] = "out of memory";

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
    return gfxd_fail(err, GFXD_NO_OFFSET, "%s", no_memory);
}

bool gfxd_lacks_memory(const gfxd_error *err) {
    const size_t size = strlen(err->what), tail = strlen(no_memory);
    return size >= tail && strcmp(err->what + size - tail, no_memory) == 0;
}

bool gfxd_fail_errno(gfxd_error *err, uint64_t offset, const char *action) {
    return gfxd_fail(err, offset, "%s: %s", action, strerror(errno));
}

bool gfxd_pass_on(gfxd_error *err, const gfxd_error *cause) {
    return !gfxd_failed(cause) || (err && gfxd_fail(err, cause->offset, "%s", cause->what));
}
