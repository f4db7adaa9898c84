#include "container/search.h"

/* Each test needs no more than this of what starts with its magic. */
enum { TESTED_SIZE = 64 };

/* The first place before `end` where that signature stands in `chunk`, or else `end`. */
static size_t find_in_chunk(gfxd_range range, gfxd_reader chunk, size_t end, const gfxd_signature *sought) {
    const gfxd_text magic = sought->magic;
    const size_t rare = sought->rare;
    const size_t fitting = chunk.size < magic.size ? 0 : chunk.size - magic.size + 1;
    const size_t last = fitting < end ? fitting : end;
    for (size_t pos = 0; pos < last; pos++) {
        const uint8_t *hit = memchr(chunk.data + pos + rare, magic.data[rare], last - pos);
        if (!hit)
            break;
        pos = (size_t)(hit - chunk.data) - rare;
        if (chunk.data[pos] != (uint8_t)magic.data[0] ||
            memcmp(chunk.data + pos, magic.data, magic.size) != 0)
            continue;
        chunk.pos = pos;
        const gfxd_reader head = gfxd_read_part(&chunk, gfxd_reader_left(&chunk));
        if (!sought->test || sought->test(gfxd_range_from(range, pos), head))
            return pos;
    }
    return end;
}

/* Reads start small and grow, so the work is in step with the distance. Not inlined, to keep the buffer out
 * of the walker's recursion. */
GFXD_NOINLINE const gfxd_signature *gfxd_search(gfxd_range range, uint64_t *at,
                                                const gfxd_signature *const *signatures, size_t count,
                                                gfxd_error *err) {
    enum { FIRST_STEP = 512, LONGEST_STEP = 64 << 10 };
    uint8_t buffer[LONGEST_STEP + TESTED_SIZE];
    for (size_t step = FIRST_STEP; *at < range.size && !gfxd_failed(err);
         step *= step < LONGEST_STEP ? 2 : 1) {
        const gfxd_range rest = gfxd_range_from(range, *at);
        const gfxd_reader chunk = gfxd_range_head(rest, buffer, step + TESTED_SIZE, err);
        const gfxd_signature *found = NULL;
        size_t end = step;
        for (size_t i = 0; i < count; i++) {
            const size_t pos = find_in_chunk(rest, chunk, end, signatures[i]);
            found = pos < end ? signatures[i] : found;
            end = pos;
        }
        *at += end;
        if (found)
            return found;
    }
    *at = range.size;
    return NULL;
}

uint64_t gfxd_search_quietly(gfxd_range range, uint64_t from, const gfxd_signature *const *signatures,
                             size_t count) {
    gfxd_search(range, &from, signatures, count, &(gfxd_error){0});
    return from;
}
