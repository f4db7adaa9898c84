#include "container/window.h"

void gfxd_window_open(gfxd_window *window, gfxd_range range) {
    window->range = range;
    window->start = UINT64_MAX;
    window->loaded = (gfxd_reader){0};
}

gfxd_reader gfxd_window_look(gfxd_window *window, uint64_t offset, size_t size, gfxd_error *err) {
    const uint64_t ahead = offset - window->start;
    if (offset < window->start || ahead > window->loaded.size || size > window->loaded.size - ahead) {
        window->start = offset;
        window->loaded =
            gfxd_range_head(gfxd_range_from(window->range, offset), window->buffer, GFXD_WINDOW_SIZE, err);
    }
    gfxd_reader r = window->loaded;
    r.err = err;
    r.pos = (size_t)(offset - window->start);
    return r;
}

gfxd_reader gfxd_window_need(gfxd_window *window, uint64_t offset, size_t size, const char *what,
                             gfxd_error *err) {
    gfxd_range_slice(window->range, offset, size, what, err);
    return gfxd_window_look(window, offset, size, err);
}

uint64_t gfxd_window_skip_zeros(gfxd_window *window, uint64_t offset, gfxd_error *err) {
    static const uint8_t zeros[64] = {0};
    while (offset < window->range.size && !gfxd_failed(err)) {
        const gfxd_reader r = gfxd_window_look(window, offset, 1, err);
        size_t pos = r.pos;
        while (r.size - pos >= sizeof zeros && memcmp(r.data + pos, zeros, sizeof zeros) == 0)
            pos += sizeof zeros;
        while (pos < r.size && !r.data[pos])
            pos++;
        offset += pos - r.pos;
        if (pos < r.size)
            break;
    }
    return offset;
}
