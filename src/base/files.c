#include "base/files.h"

#include <errno.h>
#include <poll.h>
#include <unistd.h>

bool gfxd_write_all(int fd, const char *data, size_t size) {
    while (size) {
        const ssize_t written = write(fd, data, size);
        if (written >= 0) {
            data += written;
            size -= (size_t)written;
        } else if (errno == EAGAIN) { /* whoever shares the descriptor has made it non-blocking */
            poll(&(struct pollfd){.fd = fd, .events = POLLOUT}, 1, -1);
        } else if (errno != EINTR) {
            return false;
        }
    }
    return true;
}
