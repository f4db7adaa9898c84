/* isa-differential PROCESSOR WAVE_SIZE SEED EFFORT [LIBRARY]
 *
 * Decodes a stream of words. With an LLVM library it prints those on which the two differ, as
 * "BYTES <tab> our size <tab> our text <tab> its size <tab> its text"; without one, those that we decode. */
#include "reference.h"
#include "words.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct {
    const gfxd_isa *isa;
    bool has_reference;
    unsigned long samples, agreed, crashes;
} comparison;

static int decode(const gfxd_isa *isa, const sample *s, char *text, bool *is_fallback) {
    gfxd_error err = {0};
    gfxd_reader code = {s->bytes, SAMPLE_SIZE, 0, 0, &err};
    gfxd_instruction instruction;
    const bool valid = gfxd_decode(isa, &code, &instruction);
    *(valid ? gfxd_format(&instruction, text) : text) = '\0';
    *is_fallback = valid && instruction.is_fallback;
    return (int)code.pos;
}

/* LLVM marks what it takes for invalid with a comment. Its white space is not part of the comparison. */
static bool tidy(char *text) {
    const size_t indent = strspn(text, " \t");
    size_t size = strlen(text + indent);
    memmove(text, text + indent, size + 1);
    while (size && text[size - 1] == ' ')
        text[--size] = '\0';
    return !strpbrk(text, ";*\n\t") && !strcasestr(text, "invalid_") && !strstr(text, "<");
}

static bool compare(void *context, const sample *s) {
    comparison *c = context;
    char ours[GFXD_MAX_TEXT + 1], theirs[GFXD_MAX_TEXT] = "";
    bool is_fallback = false;
    const int our_size = decode(c->isa, s, ours, &is_fallback);
    /* An instruction that is valid alone stays so in front of a damaged one that it could be the prefix of.
     */
    sample copy = *s;
    if (is_fallback && our_size > 4)
        memset(copy.bytes + our_size, 0, (size_t)(SAMPLE_SIZE - our_size));
    int their_size = c->has_reference ? reference_decode(copy.bytes, SAMPLE_SIZE, theirs, sizeof theirs) : 0;
    c->samples++;
    c->crashes += their_size == REFERENCE_CRASHED;
    if (their_size <= 0)
        *theirs = '\0';
    (void)tidy(ours);
    const bool is_clean = tidy(theirs);
    const bool same = our_size == their_size && strcmp(ours, theirs) == 0;
    if (!is_clean && !same) {
        their_size = 0;
        theirs[strcspn(theirs, "\n\t")] = '\0';
    }
    c->agreed += same && our_size;
    if (!same && (our_size || their_size > 0)) {
        for (int i = 0; i < (our_size > their_size ? our_size : their_size); i++)
            (void)printf("%02x", s->bytes[i]);
        (void)printf("\t%d\t%s\t%d\t%s\n", our_size, ours, their_size, theirs);
    }
    return our_size || their_size > 0;
}

int main(int argc, char **argv) {
    if (argc < 5)
        return 2;
    const unsigned wave_size = (unsigned)strtoul(argv[2], NULL, 10);
    comparison c = {gfxd_isa_find(argv[1], wave_size), argc > 5};
    if (!c.isa || (c.has_reference && !reference_open(argv[5], argv[1], wave_size)))
        return 2;
    visit_samples(c.isa, strtoull(argv[3], NULL, 10), (unsigned)strtoul(argv[4], NULL, 10), compare, &c);
    (void)printf("%lu %lu %lu\n", c.samples, c.agreed, c.crashes);
    return fflush(stdout) != 0;
}
