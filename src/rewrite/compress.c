#include "rewrite/compress.h"

#include "container/codec.h"
#include "container/format.h"

#include <md5.h>
#include <zstd.h>

enum { USUAL_LEVEL = 6, BEST_LEVEL = 19, HASH_SIZE = 8 };

typedef struct {
    ZSTD_CCtx *zstd;
    MD5_CTX md5;
    gfxd_piece_table stream;
    uint64_t left; /* of the input */
} compressor;

static bool take(void *context, const char *data, size_t size) {
    compressor *c = context;
    MD5Update(&c->md5, (const uint8_t *)data, size);
    c->left -= size;
    ZSTD_inBuffer in = {data, size, 0};
    size_t unflushed = 0;
    do {
        uint8_t buffer[32 << 10];
        ZSTD_outBuffer out = {buffer, sizeof buffer, 0};
        unflushed = ZSTD_compressStream2(c->zstd, &out, &in, c->left ? ZSTD_e_continue : ZSTD_e_end);
        if (ZSTD_isError(unflushed))
            return gfxd_fail(c->stream.err, GFXD_NO_OFFSET, "cannot compress: %s",
                             ZSTD_getErrorName(unflushed));
        gfxd_add_bytes(&c->stream, buffer, out.pos);
    } while (in.pos < in.size || (!c->left && unflushed));
    return !gfxd_failed(c->stream.err);
}

static gfxd_piece_table compress_at(const gfxd_piece_table *plain, unsigned version, int level) {
    gfxd_piece_table bundle = gfxd_piece_table_like(plain);
    compressor c = {ZSTD_createCCtx(), .stream = bundle, .left = plain->size};
    if (!c.zstd) {
        gfxd_fail_no_memory(plain->err);
        return bundle;
    }
    ZSTD_CCtx_setParameter(c.zstd, ZSTD_c_compressionLevel, level);
    ZSTD_CCtx_setParameter(c.zstd, ZSTD_c_enableLongDistanceMatching, 1); /* each target repeats the last */
    ZSTD_CCtx_setPledgedSrcSize(c.zstd, plain->size);
    MD5Init(&c.md5);
    gfxd_piece_table_emit(plain, take, &c, plain->err);
    ZSTD_freeCCtx(c.zstd);
    uint8_t digest[MD5_DIGEST_LENGTH];
    MD5Final(digest, &c.md5);

    const bool is_wide =
        version > GFXD_USUAL_CCOB_VERSION || ZSTD_COMPRESSBOUND(plain->size) > UINT32_MAX - 64;
    const size_t width = is_wide ? 8 : 4;
    gfxd_add_bytes(&bundle, GFXD_COMPRESSED_MAGIC, strlen(GFXD_COMPRESSED_MAGIC));
    gfxd_add_le(&bundle, GFXD_USUAL_CCOB_VERSION + (unsigned)is_wide, 2);
    gfxd_add_le(&bundle, GFXD_ZSTD, 2);
    gfxd_add_le(&bundle, bundle.size + 2 * width + HASH_SIZE + c.stream.size, width);
    gfxd_add_le(&bundle, plain->size, width);
    gfxd_add_bytes(&bundle, digest, HASH_SIZE);
    gfxd_add_all(&bundle, &c.stream);
    return bundle;
}

gfxd_piece_table gfxd_compress_bundle(const gfxd_piece_table *plain, unsigned version, uint64_t size_goal) {
    const gfxd_piece_table bundle = compress_at(plain, version, USUAL_LEVEL);
    return bundle.size <= size_goal ? bundle : compress_at(plain, version, BEST_LEVEL);
}
