#include "container/codec.h"

#include <limits.h>
#include <stdlib.h>
#define ZLIB_CONST
#include <zlib.h>
/* For ZSTD_d_stableOutBuffer, with which the output is its own window and nothing is copied twice. */
#define ZSTD_STATIC_LINKING_ONLY
#include <zstd.h>

struct gfxd_decompressor {
    ZSTD_DCtx *zstd;
    z_stream zlib;
};

bool gfxd_can_hold(gfxd_codec codec, uint64_t packed, uint64_t unpacked) {
    enum { BEST_OF_DEFLATE = 1032, BEST_OF_ZSTD = ZSTD_BLOCKSIZE_MAX / 4 };
    return unpacked / (codec == GFXD_ZSTD ? BEST_OF_ZSTD : BEST_OF_DEFLATE) <= packed;
}

gfxd_decompressor *gfxd_decompressor_open(gfxd_codec codec, bool is_whole) {
    enum { GZIP_FRAMING = 16 };
    gfxd_decompressor *d = calloc(1, sizeof *d);
    if (!d)
        return NULL;
    d->zstd = codec == GFXD_ZSTD ? ZSTD_createDCtx() : NULL;
    if (d->zstd) {
        ZSTD_DCtx_setParameter(d->zstd, ZSTD_d_stableOutBuffer, is_whole);
        ZSTD_DCtx_setParameter(d->zstd, ZSTD_d_windowLogMax, ZSTD_WINDOWLOG_MAX);
    } else if (codec == GFXD_ZSTD ||
               inflateInit2(&d->zlib, MAX_WBITS + (codec == GFXD_GZIP ? GZIP_FRAMING : 0)) != Z_OK) {
        free(d);
        return NULL;
    }
    return d;
}

static gfxd_decompressed step_zstd(ZSTD_DCtx *zstd, gfxd_reader *input, gfxd_room *room) {
    ZSTD_inBuffer in = {input->data, input->size, input->pos};
    ZSTD_outBuffer out = {room->data, room->size, room->pos};
    const size_t hint = ZSTD_decompressStream(zstd, &out, &in);
    if (ZSTD_isError(hint))
        return (gfxd_decompressed){ZSTD_getErrorName(hint)};
    input->pos = in.pos;
    room->pos = out.pos;
    return (gfxd_decompressed){NULL, !hint, hint};
}

static uInt at_most(size_t size) {
    return size < UINT_MAX ? (uInt)size : UINT_MAX;
}

static gfxd_decompressed step_zlib(z_stream *zlib, gfxd_reader *input, gfxd_room *room) {
    zlib->next_in = input->data + input->pos;
    zlib->avail_in = at_most(gfxd_reader_left(input));
    zlib->next_out = room->data + room->pos;
    zlib->avail_out = at_most(room->size - room->pos);
    const int status = inflate(zlib, Z_NO_FLUSH);
    input->pos = (size_t)(zlib->next_in - input->data);
    room->pos = (size_t)(zlib->next_out - room->data);
    if (status == Z_STREAM_END)
        return (gfxd_decompressed){inflateReset(zlib) == Z_OK ? NULL : "it cannot be restarted", true};
    if (status == Z_BUF_ERROR)
        return (gfxd_decompressed){gfxd_reader_left(input) ? "it holds more than is declared" : NULL};
    return (gfxd_decompressed){status == Z_OK ? NULL : zlib->msg ? zlib->msg : zError(status)};
}

gfxd_decompressed gfxd_decompress(gfxd_decompressor *decompressor, gfxd_reader *input, gfxd_room *room) {
    return decompressor->zstd ? step_zstd(decompressor->zstd, input, room)
                              : step_zlib(&decompressor->zlib, input, room);
}

void gfxd_decompressor_close(gfxd_decompressor *decompressor) {
    if (decompressor && decompressor->zstd)
        ZSTD_freeDCtx(decompressor->zstd);
    else if (decompressor)
        inflateEnd(&decompressor->zlib);
    free(decompressor);
}
