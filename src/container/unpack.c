#include "container/unpack.h"

#include <inttypes.h>
#include <stdlib.h>
#include <sys/mman.h>
#define ZLIB_CONST
#include <zlib.h>
/* For ZSTD_d_stableOutBuffer, with which the output is its own window and nothing is copied twice. */
#define ZSTD_STATIC_LINKING_ONLY
#include <zstd.h>

enum { INPUT_SIZE = GFXD_UNPACK_STEP + 64, FIRST_STEP = 32, ZLIB_STEP = 32 << 10 };

typedef struct {
    ZSTD_DCtx *zstd;
    z_stream zlib;
    uint8_t input[INPUT_SIZE];
} decoder;

bool gfxd_unpacker_admit(const gfxd_unpacker *unpacker, const gfxd_budget *budget, gfxd_error *err) {
    /* Neither format can say more in a byte. */
    static const uint64_t best_ratios[] = {[GFXD_ZLIB] = 1032, [GFXD_ZSTD] = GFXD_UNPACK_STEP / 4};
    const gfxd_range stream = unpacker->stream;
    if (!gfxd_budget_check_size(budget, unpacker->size, stream.offset, err) ||
        !gfxd_budget_check_expansion(budget, GFXD_BUNDLE_ALLOWANCE, unpacker->size, stream.offset, err))
        return false;
    return unpacker->size / best_ratios[unpacker->codec] <= stream.size ||
           gfxd_fail(err, stream.offset,
                     "%" PRIu64 " compressed bytes cannot hold the %" PRIu64 " declared (truncated file?)",
                     stream.size, unpacker->size);
}

static bool start(gfxd_unpacker *u) {
    u->source = gfxd_source_allocate(u->size, &u->bytes, &u->err);
    decoder *d = u->state = u->source ? malloc(sizeof *d) : NULL;
    if (!d)
        return gfxd_fail_no_memory(&u->err);
    d->zlib = (z_stream){0};
    d->zstd = u->codec == GFXD_ZSTD ? ZSTD_createDCtx() : NULL;
    u->next_step = d->zstd ? FIRST_STEP : ZLIB_STEP;
    if (d->zstd) {
        ZSTD_DCtx_setParameter(d->zstd, ZSTD_d_stableOutBuffer, 1);
        ZSTD_DCtx_setParameter(d->zstd, ZSTD_d_windowLogMax, ZSTD_WINDOWLOG_MAX);
    }
    return d->zstd || (u->codec == GFXD_ZLIB && inflateInit(&d->zlib) == Z_OK) ||
           gfxd_fail_no_memory(&u->err);
}

static void stop(gfxd_unpacker *u) {
    decoder *d = u->state;
    if (d && u->codec == GFXD_ZLIB)
        inflateEnd(&d->zlib);
    else if (d)
        ZSTD_freeDCtx(d->zstd);
    free(d);
    u->state = NULL;
}

/* These two return the cause of a failure, or NULL. */
static const char *feed_zstd(gfxd_unpacker *u, decoder *d, gfxd_reader input) {
    ZSTD_inBuffer in = {input.data, input.size, 0};
    ZSTD_outBuffer out = {u->bytes, (size_t)u->size, (size_t)u->ready};
    const size_t hint = ZSTD_decompressStream(d->zstd, &out, &in);
    if (ZSTD_isError(hint))
        return ZSTD_getErrorName(hint);
    u->consumed += in.pos;
    u->ready = out.pos;
    u->ended = !hint;
    u->next_step = hint < INPUT_SIZE ? hint : INPUT_SIZE;
    return NULL;
}

static const char *feed_zlib(gfxd_unpacker *u, decoder *d, gfxd_reader input) {
    const uint64_t left = u->size - u->ready;
    d->zlib.next_in = input.data;
    d->zlib.avail_in = (uInt)input.size;
    d->zlib.next_out = u->bytes + u->ready;
    d->zlib.avail_out = left < UINT_MAX ? (uInt)left : UINT_MAX;
    const int status = inflate(&d->zlib, Z_NO_FLUSH);
    u->consumed += input.size - d->zlib.avail_in;
    u->ready = (uint64_t)(d->zlib.next_out - u->bytes);
    u->ended = status == Z_STREAM_END;
    if (status == Z_OK || u->ended)
        return NULL;
    if (status == Z_BUF_ERROR)
        return "it holds more than is declared";
    return d->zlib.msg ? d->zlib.msg : zError(status);
}

static void step(gfxd_unpacker *u) {
    decoder *d = u->state;
    const gfxd_range rest = gfxd_range_from(u->stream, u->consumed);
    const gfxd_reader input = gfxd_range_head(rest, d->input, u->next_step, &u->err);
    if (!input.size) {
        gfxd_fail(&u->err, rest.offset,
                  "the compressed stream ends after giving %" PRIu64 " of %" PRIu64
                  " bytes (truncated file?)",
                  u->ready, u->size);
        return;
    }
    const char *cause = u->codec == GFXD_ZSTD ? feed_zstd(u, d, input) : feed_zlib(u, d, input);
    if (cause)
        gfxd_fail(&u->err, rest.offset,
                  "the compressed stream is damaged after %" PRIu64 " of %" PRIu64 " bytes: %s", u->ready,
                  u->size, cause);
    else if (u->ended && u->ready < u->size)
        gfxd_fail(&u->err, u->stream.offset,
                  "the compressed stream holds %" PRIu64 " bytes, but %" PRIu64 " are declared", u->ready,
                  u->size);
}

void gfxd_unpack(gfxd_unpacker *unpacker, uint64_t wanted) {
    enum { WORTH_HUGE_PAGES = 2 << 20 };
    if (unpacker->ended || gfxd_failed(&unpacker->err) || (!unpacker->source && !start(unpacker)))
        return;
#ifdef MADV_HUGEPAGE
    if (wanted == UINT64_MAX && unpacker->size >= WORTH_HUGE_PAGES)
        madvise(unpacker->bytes, (size_t)unpacker->size, MADV_HUGEPAGE);
#endif
    while (unpacker->ready < wanted && !unpacker->ended && !gfxd_failed(&unpacker->err))
        step(unpacker);
    if (unpacker->ended)
        stop(unpacker);
}

void gfxd_unpacker_close(gfxd_unpacker *unpacker) {
    stop(unpacker);
    gfxd_source_release(unpacker->source);
}
