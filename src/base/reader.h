/* The bounds-checked cursor through which all input is read, in an explicit byte order. */
#ifndef GFXD_BASE_READER_H
#define GFXD_BASE_READER_H

#include "base/error.h"

#include <stddef.h>
#include <string.h>

/* A read past the end records an error and yields zeros. Invariant: pos <= size. */
typedef struct {
    const uint8_t *data;
    size_t size, pos;
    uint64_t origin; /* offset of data[0] in its source, for messages */
    gfxd_error *err;
} gfxd_reader;

/* Text from a file: any bytes, and no terminator. */
typedef struct {
    const char *data;
    size_t size;
} gfxd_text;

static inline gfxd_reader gfxd_text_reader(gfxd_text text, uint64_t origin, gfxd_error *err) {
    return (gfxd_reader){(const uint8_t *)text.data, text.size, 0, origin, err};
}

static inline size_t gfxd_reader_left(const gfxd_reader *r) {
    return r->size - r->pos;
}

static inline uint64_t gfxd_reader_offset(const gfxd_reader *r) {
    return r->origin + r->pos;
}

void gfxd_reader_overrun(gfxd_reader *r, uint64_t wanted);

/* The next `size` bytes, or NULL if there are fewer. */
static inline const uint8_t *gfxd_read_bytes(gfxd_reader *r, uint64_t size) {
    if (GFXD_UNLIKELY(size > gfxd_reader_left(r))) {
        gfxd_reader_overrun(r, size);
        return NULL;
    }
    const uint8_t *bytes = r->data + r->pos;
    r->pos += (size_t)size;
    return bytes;
}

/* The two below are spelt out so that a constant width compiles to one load. */
static GFXD_ALWAYS_INLINE uint64_t gfxd_bytes_le(const uint8_t *bytes, size_t width) {
    uint8_t b[8] = {0};
    memcpy(b, bytes, width);
    return (uint64_t)b[0] | (uint64_t)b[1] << 8 | (uint64_t)b[2] << 16 | (uint64_t)b[3] << 24 |
           (uint64_t)b[4] << 32 | (uint64_t)b[5] << 40 | (uint64_t)b[6] << 48 | (uint64_t)b[7] << 56;
}

static GFXD_ALWAYS_INLINE uint64_t gfxd_bytes_be(const uint8_t *bytes, size_t width) {
    uint8_t b[8] = {0};
    memcpy(b + 8 - width, bytes, width);
    return (uint64_t)b[7] | (uint64_t)b[6] << 8 | (uint64_t)b[5] << 16 | (uint64_t)b[4] << 24 |
           (uint64_t)b[3] << 32 | (uint64_t)b[2] << 40 | (uint64_t)b[1] << 48 | (uint64_t)b[0] << 56;
}

/* Each reads 1 to 8 bytes. */
static GFXD_ALWAYS_INLINE uint64_t gfxd_read_le(gfxd_reader *r, size_t width) {
    const uint8_t *bytes = gfxd_read_bytes(r, width);
    return bytes ? gfxd_bytes_le(bytes, width) : 0;
}

static GFXD_ALWAYS_INLINE uint64_t gfxd_read_be(gfxd_reader *r, size_t width) {
    const uint8_t *bytes = gfxd_read_bytes(r, width);
    return bytes ? gfxd_bytes_be(bytes, width) : 0;
}

/* Reads at any `pos` and leaves the cursor alone. Past the end it returns false, which is no error. */
static GFXD_ALWAYS_INLINE bool gfxd_peek_le(const gfxd_reader *r, size_t pos, size_t width, uint64_t *value) {
    if (r->size < width || pos > r->size - width) /* in a loop, only the second test remains */
        return false;
    *value = gfxd_bytes_le(r->data + pos, width);
    return true;
}

static inline gfxd_text gfxd_read_text(gfxd_reader *r, uint64_t size) {
    const uint8_t *bytes = gfxd_read_bytes(r, size);
    return bytes ? (gfxd_text){(const char *)bytes, (size_t)size} : (gfxd_text){"", 0};
}

/* A reader over the next `size` bytes, which `r` then skips. It is empty if there are fewer. */
gfxd_reader gfxd_read_part(gfxd_reader *r, uint64_t size);

#endif
