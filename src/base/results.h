/* Results of the public interface, in memory whose size the caller has chosen. */
#ifndef GFXD_BASE_RESULTS_H
#define GFXD_BASE_RESULTS_H

#include "base/reader.h"

/* As snprintf does: as much as fits with a NUL. Returns the whole length. */
static inline size_t gfxd_give_text(char *buffer, size_t size, gfxd_text text) {
    if (size)
        *(char *)mempcpy(buffer, text.data, text.size < size ? text.size : size - 1) = '\0';
    return text.size;
}

/* Both structs start with their own sizes, which differ if the caller was built for another release. */
static inline void gfxd_give_struct(void *theirs, const void *ours) {
    const size_t room = *(const size_t *)theirs, size = *(const size_t *)ours, start = sizeof(size_t);
    if (room < start)
        return;
    memset((char *)theirs + start, 0, room - start);
    memcpy((char *)theirs + start, (const char *)ours + start, (size < room ? size : room) - start);
}

#endif
