/* One step at a time through a zlib, gzip or zstd stream. */
#ifndef GFXD_CONTAINER_CODEC_H
#define GFXD_CONTAINER_CODEC_H

#include "base/reader.h"

typedef enum { GFXD_ZLIB, GFXD_ZSTD, GFXD_GZIP } gfxd_codec;

/* Whether the format can say that much in so few bytes: a test of a declared size before it is allocated. */
bool gfxd_can_hold(gfxd_codec codec, uint64_t packed, uint64_t unpacked);

typedef struct gfxd_decompressor gfxd_decompressor;

typedef struct {
    uint8_t *data;
    size_t size, pos;
} gfxd_room;

typedef struct {
    const char *damage; /* or NULL */
    bool has_ended;     /* a further step starts another stream */
    size_t wanted;      /* how much input would be best next, or 0 */
} gfxd_decompressed;

/* If the room `is_whole`, every step gets the same one, which has space for all. NULL without memory. */
gfxd_decompressor *gfxd_decompressor_open(gfxd_codec codec, bool is_whole);
/* Moves `input` and `room` on. */
gfxd_decompressed gfxd_decompress(gfxd_decompressor *decompressor, gfxd_reader *input, gfxd_room *room);
void gfxd_decompressor_close(gfxd_decompressor *decompressor);

#endif
