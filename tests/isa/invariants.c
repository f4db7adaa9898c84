/* isa-invariants PROCESSOR WAVE_SIZE [SEED EFFORT [tame]]
 *
 * Checks what the decoder promises its callers, on whole and on cut samples. Prints each broken promise, then
 * the number of samples. */
#include "promises.h"
#include "request.h"

#include <stdio.h>

typedef struct {
    const gfxd_isa *isa;
    unsigned long samples;
} checker;

static bool check(void *context, const sample *s) {
    checker *c = context;
    const sample alone = *s; /* so that a sanitizer sees a read past it */
    reading whole;
    const char *broken = check_reading(c->isa, alone.bytes, SAMPLE_SIZE, &whole);
    c->samples++;
    if (!broken && whole.size)
        broken = check_cuts(alone.bytes, &whole, c->samples);
    if (broken) {
        print_bytes(s, SAMPLE_SIZE);
        (void)printf(": %s\n", broken);
    }
    return whole.size != 0;
}

int main(int argc, char **argv) {
    request r;
    if (!parse_request(argc - 1, argv + 1, &r))
        return 2;
    checker c = {r.isa};
    visit_requested(&r, check, &c);
    (void)printf("%lu\n", c.samples);
    return fflush(stdout) != 0;
}
