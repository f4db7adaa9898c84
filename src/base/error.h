/* Recording a failure together with its place in the input. */
#ifndef GFXD_BASE_ERROR_H
#define GFXD_BASE_ERROR_H

#include "base/compiler.h"

#include <gfxdump/error.h>
#include <stdbool.h>

/* Both keep an earlier failure and return false, so that a parser can `return gfxd_fail(...)`. */
bool gfxd_fail(gfxd_error *err, uint64_t offset, const char *format, ...) GFXD_PRINTF(3, 4);
bool gfxd_fail_no_memory(gfxd_error *err);

static inline bool gfxd_failed(const gfxd_error *err) {
    return err->what[0] != '\0';
}

#endif
