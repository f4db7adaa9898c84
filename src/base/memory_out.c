#include "base/memory_out.h"

#include <stdlib.h>

/* Makes room for `size` more bytes, and after them for what gfxd_out_reserve promises. */
static bool make_room(gfxd_memory_out *m, size_t size) {
    const size_t used = gfxd_memory_out_size(m);
    const uint64_t needed = (uint64_t)used + size + GFXD_OUT_RESERVE_MAX;
    if (needed <= (size_t)(m->out.end - m->text))
        return true;
    char *text = needed < SIZE_MAX / 2 ? realloc(m->text, 2 * (size_t)needed) : NULL;
    if (!text) {
        m->out.failed = true;
        return gfxd_fail_no_memory(m->err);
    }
    m->text = text;
    m->out.start = m->out.pos = text + used;
    m->out.end = text + 2 * (size_t)needed;
    return true;
}

/* What was in the buffer is in its place already, so the buffer only moves on. */
static bool keep(void *memory, const char *data, size_t size) {
    gfxd_memory_out *m = memory;
    const bool is_in_place = data == m->out.start;
    if (!make_room(m, is_in_place ? 0 : size))
        return false;
    if (!is_in_place)
        m->out.pos = mempcpy(m->out.pos, data, size);
    m->out.start = m->out.pos;
    return true;
}

bool gfxd_memory_out_open(gfxd_memory_out *memory, size_t expected, gfxd_error *err) {
    const size_t capacity = expected + 2 * (size_t)GFXD_OUT_RESERVE_MAX;
    char *text = expected < SIZE_MAX / 2 ? malloc(capacity) : NULL;
    if (!text)
        return gfxd_fail_no_memory(err);
    *memory = (gfxd_memory_out){gfxd_out_make(text, capacity, keep, memory), text, err};
    return true;
}

char *gfxd_memory_out_close(gfxd_memory_out *memory) {
    *gfxd_out_reserve(&memory->out, 1) = '\0';
    if (!memory->out.failed)
        return memory->text;
    free(memory->text);
    return NULL;
}

void gfxd_memory_out_repeat(gfxd_memory_out *memory, size_t offset, size_t size) {
    if (!memory->out.failed && make_room(memory, size))
        memory->out.pos = mempcpy(memory->out.pos, memory->text + offset, size);
}
