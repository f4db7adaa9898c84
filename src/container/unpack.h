/* A zlib or zstd stream of a known unpacked size, unpacked only as far as it is needed. */
#ifndef GFXD_CONTAINER_UNPACK_H
#define GFXD_CONTAINER_UNPACK_H

#include "container/codec.h"
#include "container/format.h"

/* One block of zstd, and so the least that is worth unpacking. */
enum { GFXD_UNPACK_STEP = 128 << 10 };

/* For one thread at a time. Start with the first three set and the rest zero. */
typedef struct {
    gfxd_range stream; /* it may reach past the stream's end */
    gfxd_codec codec;
    uint64_t size;
    gfxd_source
        *source; /* of that size, with zeros past `ready`; NULL until the first call, and without memory */
    uint8_t *bytes;
    uint64_t ready, consumed;
    bool ended;
    gfxd_error err;
    gfxd_decompressor *decompressor;
    uint8_t *input;
    size_t next_step;
} gfxd_unpacker;

/* Whether its size is within the limits, and one that the stream could hold. It spends nothing. */
bool gfxd_unpacker_admit(const gfxd_unpacker *unpacker, const gfxd_budget *budget, gfxd_error *err);

/* Goes on until that many bytes are ready, or with UINT64_MAX to the end of the stream, or until it fails. */
void gfxd_unpack(gfxd_unpacker *unpacker, uint64_t wanted);
void gfxd_unpacker_close(gfxd_unpacker *unpacker);

#endif
