/* How the library reports a failure. */
#ifndef GFXDUMP_ERROR_H
#define GFXDUMP_ERROR_H

#include <stdint.h>

#define GFXD_NO_OFFSET UINT64_MAX

/* Start from a zeroed one. The first failure wins, so a caller may make several calls and check once.
 * Its size will not change. */
typedef struct gfxd_error {
    uint64_t offset; /* place in the input, or GFXD_NO_OFFSET */
    char what[248];  /* the cause; empty while nothing has failed */
} gfxd_error;

#endif
