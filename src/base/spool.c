#include "base/spool.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { MOST_IN_MEMORY = 32 << 20 };

static const char *folder(void) {
    const char *chosen = getenv("TMPDIR");
    return chosen && *chosen ? chosen : "/tmp";
}

static bool fail(gfxd_error *err) {
    return gfxd_fail(err, GFXD_NO_OFFSET,
                     "cannot unpack to a temporary file in %s: %s; TMPDIR names another folder", folder(),
                     strerror(errno));
}

static bool write_all(int fd, const uint8_t *data, size_t size, gfxd_error *err) {
    for (size_t done = 0; done < size;) {
        const ssize_t written = write(fd, data + done, size - done);
        if (written < 0 && errno != EINTR)
            return fail(err);
        done += written < 0 ? 0 : (size_t)written;
    }
    return true;
}

static bool move_to_file(gfxd_spool *spool, gfxd_error *err) {
    char path[PATH_MAX];
    (void)snprintf(path, sizeof path, "%s/gfxdump-XXXXXX", folder());
    const int fd = mkostemp(path, O_CLOEXEC);
    if (fd < 0)
        return fail(err);
    unlink(path);
    if (!write_all(fd, spool->memory, (size_t)spool->size, err)) {
        close(fd);
        return false;
    }
    free(spool->memory);
    *spool = (gfxd_spool){.size = spool->size, .has_file = true, .fd = fd};
    return true;
}

static bool add_to_memory(gfxd_spool *spool, const void *data, size_t size, gfxd_error *err) {
    const size_t needed = (size_t)spool->size + size;
    if (!spool->memory || needed > spool->capacity) {
        uint8_t *larger = realloc(spool->memory, 2 * needed + 1);
        if (!larger)
            return gfxd_fail_no_memory(err);
        spool->memory = larger;
        spool->capacity = 2 * needed;
    }
    memcpy(spool->memory + spool->size, data, size);
    return true;
}

bool gfxd_spool_add(gfxd_spool *spool, const void *data, size_t size, gfxd_error *err) {
    if (!spool->has_file && spool->size + size > MOST_IN_MEMORY && !move_to_file(spool, err))
        return false;
    if (spool->has_file ? !write_all(spool->fd, data, size, err) : !add_to_memory(spool, data, size, err))
        return false;
    spool->size += size;
    return true;
}

gfxd_source *gfxd_spool_finish(gfxd_spool *spool, gfxd_error *err) {
    return spool->has_file ? gfxd_source_from_fd(spool->fd, err)
                           : gfxd_source_adopt(spool->memory, (size_t)spool->size, err);
}
