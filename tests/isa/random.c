/* isa-random WORDS
 *
 * Reads so many random words as code, shared out over all processors and wave sizes, and checks the promises
 * of the decoder and the formatter. Prints each broken promise, then the totals. */
#include "isa/tables.h"
#include "promises.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum { BLOCK_WORDS = 1024, WORD = 4 };

typedef struct {
    uint64_t state, words, instructions, broken;
} totals;

static void fill(uint8_t *block, size_t size, uint64_t *state) {
    for (size_t at = 0; at < size; at += WORD) {
        *state = *state * UINT64_C(6364136223846793005) + 1;
        const uint32_t word = (uint32_t)(*state >> 32);
        memcpy(block + at, &word, WORD);
    }
}

/* Each word starts a reading, even one that is also the end of the instruction before it. */
static void read_block(const char *processor, const gfxd_isa *isa, totals *t) {
    uint8_t block[BLOCK_WORDS * WORD];
    fill(block, sizeof block, &t->state);
    for (size_t at = 0; at < sizeof block; at += WORD, t->words++) {
        reading r;
        const char *broken = check_reading(isa, block + at, sizeof block - at, &r);
        t->instructions += r.size != 0;
        t->broken += broken != NULL;
        if (broken)
            (void)printf("%s, word %" PRIu64 ", %08" PRIx64 ": %s\n", processor, t->words,
                         gfxd_bytes_le(block + at, WORD), broken);
    }
}

int main(int argc, char **argv) {
    const uint64_t words = argc == 2 ? strtoull(argv[1], NULL, 10) : 0;
    if (!words) {
        (void)fputs("expected WORDS\n", stderr);
        return 2;
    }
    totals t = {0};
    while (t.words < words)
        for (size_t i = 0; i < gfxd_isa_processors_count; i++)
            read_block(gfxd_isa_processors[i].name, &gfxd_isa_sets[gfxd_isa_processors[i].isa], &t);
    (void)printf("%" PRIu64 " words, %" PRIu64 " instructions, %zu processors and wave sizes, %" PRIu64
                 " faults\n",
                 t.words, t.instructions, (size_t)gfxd_isa_processors_count, t.broken);
    return t.broken || fflush(stdout) != 0;
}
