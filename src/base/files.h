/* Writing to descriptors without losing any of it. */
#ifndef GFXD_BASE_FILES_H
#define GFXD_BASE_FILES_H

#include <stdbool.h>
#include <stddef.h>

/* Writes all of `data`, or returns false with errno set. */
bool gfxd_write_all(int fd, const char *data, size_t size);

#endif
