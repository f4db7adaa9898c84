/* Numbers as text, without printf. Each gfxd_put function returns the end of what it wrote. */
#ifndef GFXD_BASE_NUMBER_H
#define GFXD_BASE_NUMBER_H

#include <stddef.h>
#include <stdint.h>

/* For qsort. */
static inline int gfxd_compare(uint64_t a, uint64_t b) {
    return (a > b) - (a < b);
}

/* The room that each function needs; it may scribble on the part past its result. */
enum { GFXD_NUMBER_MAX = 24 };

char *gfxd_put_decimal(char *at, uint64_t value);
char *gfxd_put_signed(char *at, int64_t value);
/* Lower case, with no prefix, padded with zeros to `digits` (at most 16). */
char *gfxd_put_hex(char *at, uint64_t value, unsigned digits);

/* Not as text: the low `width` bytes, the least first. */
static inline uint8_t *gfxd_put_le(uint8_t *at, uint64_t value, size_t width) {
    for (size_t i = 0; i < width; i++)
        *at++ = (uint8_t)(value >> 8 * i);
    return at;
}

#endif
