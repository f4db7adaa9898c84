/* An output buffer in front of a sink that the caller supplies. */
#ifndef GFXD_BASE_OUT_H
#define GFXD_BASE_OUT_H

#include "base/compiler.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

/* Takes all the bytes or returns false. */
typedef bool gfxd_sink(void *context, const char *data, size_t size);

/* The most that gfxd_out_reserve promises, and so the least that a buffer may hold. */
enum { GFXD_OUT_RESERVE_MAX = 4096 };

/* Writing cannot fail: once the sink has refused, `failed` is set and the rest is dropped. */
typedef struct {
    char *start, *pos, *end;
    gfxd_sink *sink;
    void *context;
    bool failed;
} gfxd_out;

static inline gfxd_out gfxd_out_make(char *buffer, size_t size, gfxd_sink *sink, void *context) {
    return (gfxd_out){buffer, buffer, buffer + size, sink, context, false};
}

void gfxd_out_flush(gfxd_out *out);
void gfxd_out_write_long(gfxd_out *out, const char *data, size_t size);

/* Room for `size` bytes. The caller fills what it needs and sets `out->pos` to the end of that. */
static inline char *gfxd_out_reserve(gfxd_out *out, size_t size) {
    if (GFXD_UNLIKELY(size > (size_t)(out->end - out->pos)))
        gfxd_out_flush(out);
    return out->pos;
}

static inline void gfxd_out_write(gfxd_out *out, const char *data, size_t size) {
    if (GFXD_UNLIKELY(size > GFXD_OUT_RESERVE_MAX)) {
        gfxd_out_write_long(out, data, size);
        return;
    }
    memcpy(gfxd_out_reserve(out, size), data, size);
    out->pos += size;
}

static inline void gfxd_out_string(gfxd_out *out, const char *string) {
    gfxd_out_write(out, string, strlen(string));
}

static inline void gfxd_out_char(gfxd_out *out, char c) {
    gfxd_out_write(out, &c, 1);
}

/* For short text off the hot paths: the result is cut at GFXD_OUT_RESERVE_MAX - 1 bytes. */
void gfxd_out_format(gfxd_out *out, const char *format, ...) GFXD_PRINTF(2, 3);
void gfxd_out_repeat(gfxd_out *out, char c, size_t count);
void gfxd_out_decimal(gfxd_out *out, uint64_t value);
/* Lower case, with no prefix, padded with zeros to `digits` (at most 16). */
void gfxd_out_hex(gfxd_out *out, uint64_t value, unsigned digits);

#endif
