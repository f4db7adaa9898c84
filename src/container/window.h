/* Small reads that move forward through a range, served from one larger read. */
#ifndef GFXD_CONTAINER_WINDOW_H
#define GFXD_CONTAINER_WINDOW_H

#include "base/source.h"

/* A bundle's usual padding and its usual table in one read. */
enum { GFXD_WINDOW_SIZE = 4096 + 1024 };

typedef struct {
    gfxd_range range;
    uint64_t start;
    gfxd_reader loaded;
    uint8_t buffer[GFXD_WINDOW_SIZE];
} gfxd_window;

void gfxd_window_open(gfxd_window *window, gfxd_range range);
/* A reader from `offset` on, with at least `size` bytes unless the range ends first. It lasts until the next.
 */
gfxd_reader gfxd_window_look(gfxd_window *window, uint64_t offset, size_t size, gfxd_error *err);
/* The same, with an error that names `what` if the range does end. */
gfxd_reader gfxd_window_need(gfxd_window *window, uint64_t offset, size_t size, const char *what,
                             gfxd_error *err);
/* The offset of the next byte that is not zero, or the range's size. */
uint64_t gfxd_window_skip_zeros(gfxd_window *window, uint64_t offset, gfxd_error *err);

#endif
