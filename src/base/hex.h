/* Sixteen hex digits at once, for the columns of a listing. GFXD_PORTABLE turns the vector code off. */
#ifndef GFXD_BASE_HEX_H
#define GFXD_BASE_HEX_H

#include "base/compiler.h"

#include <stdint.h>
#include <string.h>

typedef struct {
    char digits[16];
} gfxd_hex;

/* The digit for ten. */
typedef enum { GFXD_HEX_LOWER = 'a', GFXD_HEX_UPPER = 'A' } gfxd_hex_case;

#if defined(__x86_64__) && defined(__GNUC__) && !defined(GFXD_PORTABLE)
#include <emmintrin.h>

static GFXD_ALWAYS_INLINE gfxd_hex gfxd_hex_of(uint64_t value, gfxd_hex_case ten) {
    const __m128i bytes = _mm_cvtsi64_si128((long long)__builtin_bswap64(value));
    const __m128i nibbles =
        _mm_and_si128(_mm_unpacklo_epi8(_mm_srli_epi64(bytes, 4), bytes), _mm_set1_epi8(15));
    const __m128i letters =
        _mm_and_si128(_mm_cmpgt_epi8(nibbles, _mm_set1_epi8(9)), _mm_set1_epi8((char)(ten - '0' - 10)));
    gfxd_hex hex;
    _mm_storeu_si128((void *)hex.digits, _mm_add_epi8(_mm_add_epi8(nibbles, _mm_set1_epi8('0')), letters));
    return hex;
}
#else
/* Spreads the eight nibbles over the bytes of one number, and turns them all into digits together. */
static GFXD_ALWAYS_INLINE void gfxd_hex_of_word(char *digits, uint32_t word, gfxd_hex_case ten) {
    const uint64_t ones = UINT64_MAX / 255;
    uint64_t n = word;
    n = (n | n << 16) & UINT64_C(0x0000ffff0000ffff);
    n = (n | n << 8) & UINT64_C(0x00ff00ff00ff00ff);
    n = (n | n << 4) & 15 * ones;
    n += '0' * ones + ((n + 6 * ones) >> 4 & ones) * (uint64_t)(ten - '0' - 10);
#pragma GCC unroll 8
    for (unsigned i = 0; i < 8; i++)
        digits[i] = (char)(n >> (56 - 8 * i));
}

static GFXD_ALWAYS_INLINE gfxd_hex gfxd_hex_of(uint64_t value, gfxd_hex_case ten) {
    gfxd_hex hex;
    gfxd_hex_of_word(hex.digits, (uint32_t)(value >> 32), ten);
    gfxd_hex_of_word(hex.digits + 8, (uint32_t)value, ten);
    return hex;
}
#endif

/* How many digits the value needs, or `least` if that is more. */
static GFXD_ALWAYS_INLINE unsigned gfxd_hex_digits(uint64_t value, unsigned least) {
#if defined(__GNUC__) && !defined(GFXD_PORTABLE)
    const unsigned needed = (67 - (unsigned)__builtin_clzll(value | 1)) / 4;
#else
    unsigned needed = 1;
    while (needed < 16 && value >> 4 * needed)
        needed++;
#endif
    return needed > least ? needed : least;
}

/* Writes that many digits and returns their end. It scribbles on all 16 bytes. */
static GFXD_ALWAYS_INLINE char *gfxd_put_hex_block(char *at, uint64_t value, unsigned least,
                                                   gfxd_hex_case ten) {
    const unsigned count = gfxd_hex_digits(value, least);
    const gfxd_hex hex = gfxd_hex_of(value << (64 - 4 * count), ten);
    memcpy(at, hex.digits, sizeof hex);
    return at + count;
}

#endif
