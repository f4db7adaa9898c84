#include "container/unpack.h"

#include <inttypes.h>
#include <stdlib.h>
#include <sys/mman.h>

enum { INPUT_SIZE = GFXD_UNPACK_STEP + 64, FIRST_STEP = 32, USUAL_STEP = 32 << 10 };

bool gfxd_unpacker_admit(const gfxd_unpacker *unpacker, const gfxd_budget *budget, gfxd_error *err) {
    const gfxd_range stream = unpacker->stream;
    if (!gfxd_budget_check_size(budget, unpacker->size, stream.offset, err) ||
        !gfxd_budget_check_expansion(budget, GFXD_BUNDLE_ALLOWANCE, unpacker->size, stream.offset, err))
        return false;
    return gfxd_can_hold(unpacker->codec, stream.size, unpacker->size) ||
           gfxd_fail(err, stream.offset,
                     "%" PRIu64 " compressed bytes cannot hold the %" PRIu64 " declared (truncated file?)",
                     stream.size, unpacker->size);
}

static bool start(gfxd_unpacker *u) {
    u->source = gfxd_source_allocate(u->size, &u->bytes, &u->err);
    u->decompressor = gfxd_decompressor_open(u->codec, true);
    u->input = malloc(INPUT_SIZE);
    u->next_step = FIRST_STEP;
    return (u->source && u->decompressor && u->input) || gfxd_fail_no_memory(&u->err);
}

static void stop(gfxd_unpacker *u) {
    gfxd_decompressor_close(u->decompressor);
    free(u->input);
    u->decompressor = NULL;
    u->input = NULL;
}

static void step(gfxd_unpacker *u) {
    const gfxd_range rest = gfxd_range_from(u->stream, u->consumed);
    gfxd_reader input = gfxd_range_head(rest, u->input, u->next_step, &u->err);
    if (!input.size) {
        gfxd_fail(&u->err, rest.offset,
                  "the compressed stream ends after giving %" PRIu64 " of %" PRIu64
                  " bytes (truncated file?)",
                  u->ready, u->size);
        return;
    }
    gfxd_room room = {u->bytes, (size_t)u->size, (size_t)u->ready};
    const gfxd_decompressed done = gfxd_decompress(u->decompressor, &input, &room);
    u->consumed += input.pos;
    u->ready = room.pos;
    u->ended = done.has_ended;
    u->next_step = !done.wanted ? USUAL_STEP : done.wanted < INPUT_SIZE ? done.wanted : INPUT_SIZE;
    if (done.damage)
        gfxd_fail(&u->err, rest.offset,
                  "the compressed stream is damaged after %" PRIu64 " of %" PRIu64 " bytes: %s", u->ready,
                  u->size, done.damage);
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
