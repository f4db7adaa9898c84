#include "run/temporary.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

static void begin_change(const gfxd_temporary *t) {
    if (t->client->begin_file_change)
        t->client->begin_file_change();
}

static void end_change(const gfxd_temporary *t, bool is_there) {
    if (t->client->end_file_change)
        t->client->end_file_change(t->folder, is_there ? t->path : NULL);
}

/* Renaming cannot leave a file system, so it is in the same folder. */
int gfxd_temporary_open(gfxd_temporary *t, const gfxd_client *client, int folder, const char *path,
                        mode_t mode) {
    const char *slash = strrchr(path, '/');
    const int above = slash ? (int)(slash + 1 - path) : 0;
    t->client = client;
    t->folder = folder;
    begin_change(t);
    int fd = -1;
    errno = EEXIST;
    for (unsigned attempt = 0; fd < 0 && errno == EEXIST; attempt++) {
        if (snprintf(t->path, PATH_MAX, "%.*s.gfxdump-%u.part", above, path, attempt) >= PATH_MAX)
            errno = ENAMETOOLONG;
        else
            fd = openat(folder, t->path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, mode);
    }
    end_change(t, fd >= 0);
    return fd;
}

int gfxd_temporary_end(const gfxd_temporary *t, const char *path) {
    begin_change(t);
    const int failure = path && renameat(t->folder, t->path, t->folder, path) != 0 ? errno : 0;
    if (!path || failure)
        unlinkat(t->folder, t->path, 0);
    end_change(t, false);
    return failure;
}
