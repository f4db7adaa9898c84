/* A file that is yet to be written: parts of its input, new bytes and zeros. So its size is known before any
 * large part has been read, and memory does not grow with it. */
#ifndef GFXD_REWRITE_PATCHWORK_H
#define GFXD_REWRITE_PATCHWORK_H

#include "base/number.h"
#include "base/out.h"
#include "base/source.h"

/* Start with the first two set and the rest zero. Adding to it does nothing once `err` has failed. */
typedef struct {
    gfxd_arena *arena;
    gfxd_error *err;
    struct gfxd_patch *pieces;
    size_t count;
    uint64_t size;
} gfxd_patchwork;

static inline gfxd_patchwork gfxd_patchwork_like(const gfxd_patchwork *other) {
    return (gfxd_patchwork){other->arena, other->err};
}

/* The range's source has to outlive it. */
void gfxd_add_range(gfxd_patchwork *work, gfxd_range range);
void gfxd_add_zeros(gfxd_patchwork *work, uint64_t count);
/* Zeros that the caller may fill in at any time; NULL on failure. */
uint8_t *gfxd_add_room(gfxd_patchwork *work, uint64_t size);
void gfxd_add_bytes(gfxd_patchwork *work, const void *bytes, size_t size);
void gfxd_add_le(gfxd_patchwork *work, uint64_t value, size_t width);
void gfxd_add_all(gfxd_patchwork *work, const gfxd_patchwork *other);

bool gfxd_patchwork_read(const gfxd_patchwork *work, uint64_t offset, void *buffer, size_t size,
                         gfxd_error *err);
/* Gives all its bytes to `sink`. If that refuses some, this fails with no error. */
bool gfxd_patchwork_emit(const gfxd_patchwork *work, gfxd_sink *sink, void *context, gfxd_error *err);

/* An alignment is a power of two. */
static inline uint64_t gfxd_padding(uint64_t offset, uint64_t alignment) {
    return (0 - offset) & (alignment - 1);
}

/* The greatest power of two that divides both, of which one is not 0. */
static inline uint64_t gfxd_common_alignment(uint64_t a, uint64_t b) {
    return (a | b) & (0 - (a | b));
}

#endif
