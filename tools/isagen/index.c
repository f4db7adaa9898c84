#include "index.h"

#include "bits.h"
#include "output.h"

enum { MAX_INDEX_WIDTH = 9, MAX_CANDIDATES = 64, PREFIXED_SIZE = 16 };

static bool may_match(const variant *v, uint32_t word, uint32_t known) {
    return ((v->candidate.match ^ word) & v->candidate.mask & known) == 0;
}

static bool is_prefixed(const variant *v) {
    return v->least_size >= PREFIXED_SIZE;
}

static void check_overlaps(variants in_bucket, const char *target_name) {
    FOR_EACH(const variant, v, in_bucket) {
        for (const variant *earlier = in_bucket.items; earlier < v; earlier++) {
            if (!may_match(earlier, v->candidate.match, v->candidate.mask) ||
                !agree(earlier->bits, v->bits) || is_prefixed(earlier) != is_prefixed(v))
                continue;
            const size_t half = earlier->rows[0] == v->rows[0];
            if (earlier->rows[half] != v->rows[half])
                die(v->rows[half]->at, "on %s, the opcode of %s overlaps that of %s (%s:%u)", target_name,
                    v->name, earlier->name, earlier->rows[half]->at.file, earlier->rows[half]->at.line);
        }
    }
}

/* The usual encoding of a row comes first, as in its family. But an instruction with a prefix has to come
 * before the one that is that prefix alone. */
static uint16_t store_candidates_for(variants in_bucket, uint32_t word, uint32_t known) {
    gfxd_candidate list[MAX_CANDIDATES];
    size_t count = 0;
    for (int prefixed = 1; prefixed >= 0; prefixed--) {
        FOR_EACH(const variant, v, in_bucket) {
            if (is_prefixed(v) != prefixed || !may_match(v, word, known))
                continue;
            if (count == MAX_CANDIDATES)
                die((place){0}, "more than %d instructions start like 0x%08x", MAX_CANDIDATES, word);
            list[count++] = v->candidate;
        }
    }
    if (!count)
        list[count++] = (gfxd_candidate){.mask = 0, .match = 1};
    list[count - 1].is_last = true;
    return short_index(store_candidates(list, count), "candidates");
}

static gfxd_bucket build_bucket(variants all, uint32_t top_bits, const char *target_name) {
    const uint32_t low_bits = (1U << GFXD_BUCKET_SHIFT) - 1;
    variants inside = {0};
    uint32_t fixed_in_all = low_bits;
    unsigned least_size = GFXD_MAX_INSTRUCTION_SIZE;
    FOR_EACH(const variant, v, all) {
        if (!may_match(v, top_bits, ~low_bits))
            continue;
        *APPEND(inside) = *v;
        fixed_in_all &= v->candidate.mask;
        least_size = v->least_size < least_size ? v->least_size : least_size;
    }
    check_overlaps(inside, target_name);

    /* The index takes the highest of the bits that all have fixed, which is where opcodes are. */
    unsigned end = 0;
    while (inside.count && fixed_in_all >> end)
        end++;
    unsigned shift = end > MAX_INDEX_WIDTH ? end - MAX_INDEX_WIDTH : 0;
    while (shift < end && !(fixed_in_all >> shift & 1))
        shift++;
    const uint32_t mask = (1U << (end - shift)) - 1;
    uint16_t index[1 << MAX_INDEX_WIDTH];
    for (uint32_t value = 0; value <= mask; value++)
        index[value] = store_candidates_for(inside, top_bits | value << shift, ~low_bits | mask << shift);
    return (gfxd_bucket){store_index(index, mask + 1), (uint16_t)mask, (uint8_t)shift,
                         (uint8_t)(inside.count ? least_size : 4)};
}

uint32_t build_index(variants all, const char *target_name) {
    gfxd_bucket buckets[GFXD_BUCKETS];
    for (uint32_t i = 0; i < GFXD_BUCKETS; i++)
        buckets[i] = build_bucket(all, i << GFXD_BUCKET_SHIFT, target_name);
    return store_buckets(buckets, GFXD_BUCKETS);
}
