/* Pieces of an instruction's text. Each returns its end, and may scribble on what follows that. */
#ifndef GFXD_ISA_PUT_H
#define GFXD_ISA_PUT_H

#include "base/hex.h"
#include "base/number.h"
#include "isa/tables.h"

#define PUT(at, literal) put_bytes(at, literal, sizeof(literal) - 1)

static GFXD_ALWAYS_INLINE char *put_bytes(char *at, const char *bytes, size_t size) {
    memcpy(at, bytes, size);
    return at + size;
}

static GFXD_ALWAYS_INLINE char *put_name(char *at, gfxd_isa_name name) {
    memcpy(at, gfxd_isa_text + name.start, GFXD_NAME_BLOCK);
    return at + name.size;
}

static GFXD_ALWAYS_INLINE char *put_atom(char *at, unsigned atom) {
    memcpy(at, &gfxd_isa_atoms[atom], sizeof(gfxd_atom));
    return at + gfxd_isa_atoms[atom].size;
}

static inline char *put_0x(char *at, uint64_t value) {
    return gfxd_put_hex_block(PUT(at, "0x"), value, 1, GFXD_HEX_LOWER);
}

static inline int64_t sign_extend(uint64_t value, unsigned width) {
    const uint64_t sign = (uint64_t)1 << (width - 1);
    const uint64_t magnitude = value & (sign - 1);
    return value & sign ? -(int64_t)(sign - 1 - magnitude) - 1 : (int64_t)magnitude;
}

/* The integers that need no literal, which are the ones written in decimal. */
static inline bool is_inline_integer(int64_t value) {
    return value >= -16 && value <= 64;
}

#endif
