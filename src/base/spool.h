/* Collects a stream into a source: in memory while it is small, and then in a temporary file with no name. */
#ifndef GFXD_BASE_SPOOL_H
#define GFXD_BASE_SPOOL_H

#include "base/source.h"

/* Start from a zeroed one. */
typedef struct {
    uint8_t *memory;
    size_t capacity;
    uint64_t size;
    bool has_file;
    int fd;
} gfxd_spool;

/* On failure, what was added before is still there. */
bool gfxd_spool_add(gfxd_spool *spool, const void *data, size_t size, gfxd_error *err);
/* Always ends the spool. NULL and an error if there is no memory. */
gfxd_source *gfxd_spool_finish(gfxd_spool *spool, gfxd_error *err);

#endif
