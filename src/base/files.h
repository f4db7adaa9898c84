/* Writing to descriptors and streams without losing any of it. */
#ifndef GFXD_BASE_FILES_H
#define GFXD_BASE_FILES_H

#include <stdbool.h>
#include <stdio.h>

/* Writes all of `data`, or returns false with errno set. */
bool gfxd_write_all(int fd, const char *data, size_t size);
/* For one from open_memstream. Returns whether `*text` has all that was written. */
bool gfxd_close_memory_stream(FILE *stream, char *const *text);

#endif
