/* isa-invariants PROCESSOR WAVE_SIZE [SEED EFFORT [tame]]
 *
 * Checks what the decoder promises its callers, on whole and on cut samples. Each lies at the end of its own
 * allocation, so that a sanitizer sees a read past it. Prints each broken promise, then the number of
 * samples. */
#include "isa/tables.h"
#include "request.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct {
    const gfxd_isa *isa;
    uint8_t *room; /* of SAMPLE_SIZE bytes */
    unsigned long samples;
} checker;

typedef struct {
    gfxd_instruction instruction;
    size_t size, text_size; /* both 0 if there is no instruction */
    char text[GFXD_MAX_TEXT];
} reading;

static void expect(bool holds, const sample *s, const char *promise) {
    if (holds)
        return;
    print_bytes(s, SAMPLE_SIZE);
    (void)printf(": %s\n", promise);
}

static void read_first(const checker *c, const sample *s, size_t available, reading *out) {
    uint8_t *bytes = c->room + SAMPLE_SIZE - available;
    memcpy(bytes, s->bytes, available);
    gfxd_error err = {0};
    gfxd_reader code = {bytes, available, 0, 0, &err};
    const bool valid = gfxd_decode(c->isa, &code, &out->instruction);
    out->size = code.pos;
    out->text_size = valid ? (size_t)(gfxd_format(&out->instruction, out->text) - out->text) : 0;
    expect(!*err.what, s, "decoding records no error");
    expect(code.pos == (valid ? out->instruction.size : 0), s, "the cursor moves past an instruction only");
}

static bool same_text(const reading *a, const reading *b) {
    return a->text_size == b->text_size && memcmp(a->text, b->text, a->text_size) == 0;
}

static void check_instruction(const checker *c, const sample *s, const reading *whole) {
    const uint32_t word = (uint32_t)gfxd_bytes_le(s->bytes, 4);
    expect(whole->size % 4 == 0 && whole->size <= GFXD_MAX_INSTRUCTION_SIZE, s, "the size is a few words");
    expect(whole->size >= gfxd_bucket_of(c->isa, word)->least_size, s, "the size is at least its bucket's");
    bool printable = whole->text_size > 0;
    for (size_t i = 0; i < whole->text_size; i++)
        printable &= whole->text[i] >= ' ' && whole->text[i] <= '~';
    expect(printable, s, "the text is printable");

    reading part;
    read_first(c, s, whole->size, &part);
    expect(same_text(whole, &part), s, "the bytes after an instruction do not matter");
    read_first(c, s, c->samples % whole->size, &part);
    expect(!part.size || part.instruction.is_fallback, s,
           "the start of an instruction is at most a fallback");
}

static bool check(void *context, const sample *s) {
    checker *c = context;
    c->samples++;
    reading whole;
    read_first(c, s, SAMPLE_SIZE, &whole);
    if (whole.size)
        check_instruction(c, s, &whole);
    return whole.size != 0;
}

int main(int argc, char **argv) {
    request r;
    if (!parse_request(argc - 1, argv + 1, &r))
        return 2;
    checker c = {r.isa, malloc(SAMPLE_SIZE)};
    if (!c.room)
        return 2;
    visit_requested(&r, check, &c);
    free(c.room);
    (void)printf("%lu\n", c.samples);
    return fflush(stdout) != 0;
}
