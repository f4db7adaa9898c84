/* The name under which a file is written until it is whole. */
#ifndef GFXD_RUN_TEMPORARY_H
#define GFXD_RUN_TEMPORARY_H

#include "run/client.h"

#include <limits.h>

typedef struct {
    const gfxd_client *client;
    int folder;
    char path[PATH_MAX];
} gfxd_temporary;

/* Makes a file beside `path`, and returns its descriptor, or -1 with errno set. */
int gfxd_temporary_open(gfxd_temporary *temporary, const gfxd_client *client, int folder, const char *path,
                        mode_t mode);
/* Renames it to `path`. With NULL, or if that fails, it is removed. Returns 0 or an errno value. */
int gfxd_temporary_end(const gfxd_temporary *temporary, const char *path);

#endif
