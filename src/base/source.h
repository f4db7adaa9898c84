/* Where input bytes come from. Files are read with pread rather than mapped: only the needed bytes become
 * resident, and a file that shrinks gives an error instead of a signal. Any thread may read. */
#ifndef GFXD_BASE_SOURCE_H
#define GFXD_BASE_SOURCE_H

#include "base/arena.h"
#include "base/limits.h"
#include "base/reader.h"

#define GFXD_SHRANK "the file shrank while it was being read"

typedef struct gfxd_source gfxd_source;

/* A part of a source, which it does not keep alive. Invariant: it lies inside the source. */
typedef struct {
    gfxd_source *source;
    uint64_t offset, size;
} gfxd_range;

/* Each gives one reference, or NULL and an error. A pipe or a device is read into memory at once. */
gfxd_source *gfxd_source_open(const char *path, gfxd_error *err);
/* Takes over `fd`, even on failure. */
gfxd_source *gfxd_source_from_fd(int fd, gfxd_error *err);
/* Borrows `data`. */
gfxd_source *gfxd_source_from_memory(const void *data, size_t size, gfxd_error *err);
/* Takes over `data`, which is from malloc, even on failure. */
gfxd_source *gfxd_source_adopt(void *data, size_t size, gfxd_error *err);
/* Zeros for the caller to fill through `*bytes`. They take memory only as they are written. */
gfxd_source *gfxd_source_allocate(uint64_t size, uint8_t **bytes, gfxd_error *err);
/* Refuses all but a regular file, and never waits: for a path that an input names. */
gfxd_source *gfxd_source_open_regular(const char *path, gfxd_error *err);
/* A process's /proc/PID/mem, which has no size. What is not mapped gives an error when it is read. */
gfxd_source *gfxd_source_open_process(const char *path, gfxd_error *err);
gfxd_source *gfxd_source_retain(gfxd_source *source);
void gfxd_source_release(gfxd_source *source);

gfxd_range gfxd_source_range(gfxd_source *source);

static inline bool gfxd_range_holds(gfxd_range range, uint64_t offset, uint64_t size) {
    return offset <= range.size && size <= range.size - offset;
}

/* The part of `range` at `offset`, cut to what is there. */
gfxd_range gfxd_range_clip(gfxd_range range, uint64_t offset, uint64_t size);
static inline gfxd_range gfxd_range_from(gfxd_range range, uint64_t offset) {
    return gfxd_range_clip(range, offset, UINT64_MAX);
}
/* As gfxd_range_clip, with an error that names `what` if it had to be cut. */
gfxd_range gfxd_range_slice(gfxd_range range, uint64_t offset, uint64_t size, const char *what,
                            gfxd_error *err);

/* A reader over all of `range`, or an empty one and an error. `buffer` holds range.size bytes; a source in
 * memory leaves it unused. */
gfxd_reader gfxd_range_read(gfxd_range range, void *buffer, gfxd_error *err);
/* The same for at most the first `size` bytes. */
static inline gfxd_reader gfxd_range_head(gfxd_range range, void *buffer, size_t size, gfxd_error *err) {
    return gfxd_range_read(gfxd_range_clip(range, 0, size), buffer, err);
}
/* Whether it starts with `magic`, which has at most 32 bytes. */
bool gfxd_range_starts(gfxd_range range, const char *magic, gfxd_error *err);
bool gfxd_range_equal(gfxd_range a, gfxd_range b, gfxd_error *err);
/* All of it, with room from `arena`. */
gfxd_reader gfxd_range_load(gfxd_range range, gfxd_arena *arena, gfxd_error *err);

#endif
