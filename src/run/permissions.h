/* The owner, group and mode of a file that has just been written. Each returns 0 or an errno value. */
#ifndef GFXD_RUN_PERMISSIONS_H
#define GFXD_RUN_PERMISSIONS_H

#include "run/client.h"

/* Those of `old`, which is at `path` from `folder`, as far as we may give them. Nobody else gains access. */
int gfxd_keep_permissions(int fd, int folder, const char *path, const struct stat *old);
/* The mode of the input that it is a copy of. */
int gfxd_copy_mode(gfxd_client *client, int fd, const struct stat *input);

#endif
