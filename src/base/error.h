/* Recording a failure together with its place in the input. */
#ifndef GFXD_BASE_ERROR_H
#define GFXD_BASE_ERROR_H

#include "base/compiler.h"

#include <gfxdump/error.h>
#include <stdbool.h>

/* These keep an earlier failure and return false, so that a parser can `return gfxd_fail(...)`. */
bool gfxd_fail(gfxd_error *err, uint64_t offset, const char *format, ...) GFXD_PRINTF(3, 4);
bool gfxd_fail_no_memory(gfxd_error *err);
/* Whether that is the cause, whatever has been put before it. */
bool gfxd_lacks_memory(const gfxd_error *err);
/* The cause is `action`, then what errno says. */
bool gfxd_fail_errno(gfxd_error *err, uint64_t offset, const char *action);
/* Passes on `cause` if it has failed, and returns whether it has not. Here `err` may be NULL. */
bool gfxd_pass_on(gfxd_error *err, const gfxd_error *cause);

static inline bool gfxd_failed(const gfxd_error *err) {
    return err->what[0] != '\0';
}

#endif
