/* The owner, group and mode of a file that has just been written. Each returns 0 or an errno value. */
#ifndef GFXD_CLI_PERMISSIONS_H
#define GFXD_CLI_PERMISSIONS_H

#include <sys/stat.h>

/* Those of `old`, which is at `path` from `folder`, as far as we may give them. Nobody else gains access. */
int cli_keep_permissions(int fd, int folder, const char *path, const struct stat *old);
/* The mode of the input that it is a copy of. */
int cli_copy_mode(int fd, const struct stat *input);

#endif
