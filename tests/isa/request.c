#include "request.h"

#include <stdio.h>
#include <stdlib.h>

bool parse_request(int count, char **arguments, request *out) {
    if (count != 2 && count != 4 && (count != 5 || strcmp(arguments[4], "tame") != 0)) {
        (void)fputs("expected PROCESSOR WAVE_SIZE [SEED EFFORT [tame]]\n", stderr);
        return false;
    }
    const unsigned wave_size = (unsigned)strtoul(arguments[1], NULL, 10);
    *out = (request){arguments[0], gfxd_isa_find(arguments[0], wave_size), count > 2};
    if (!out->isa || gfxd_isa_wave_size(out->isa) != wave_size) {
        (void)fprintf(stderr, "no tables for %s in wave%u\n", arguments[0], wave_size);
        return false;
    }
    if (out->is_seeded)
        out->how = (sampling){strtoull(arguments[2], NULL, 10), (unsigned)strtoul(arguments[3], NULL, 10),
                              count == 5};
    return true;
}

void visit_requested(const request *r, sample_visitor *visit, void *context) {
    if (r->is_seeded) {
        visit_samples(r->isa, r->how, visit, context);
        return;
    }
    char line[2 * SAMPLE_SIZE + 2];
    while (fgets(line, sizeof line, stdin)) {
        sample s = {{0}};
        for (size_t i = 0, size = strlen(line) / 2; i < size; i++)
            s.bytes[i] = (uint8_t)strtoul((const char[]){line[2 * i], line[2 * i + 1], '\0'}, NULL, 16);
        (void)visit(context, &s);
    }
}

void print_bytes(const sample *s, size_t size) {
    char text[2 * SAMPLE_SIZE];
    for (size_t i = 0; i < 2 * size; i++)
        text[i] = "0123456789abcdef"[s->bytes[i / 2] >> (i % 2 ? 0 : 4) & 15];
    (void)fwrite(text, 2, size, stdout);
}

typedef struct {
    request request;
    describer *describe;
} description;

static bool describe_if_valid(void *context, const sample *s) {
    const description *d = context;
    gfxd_error err = {0};
    gfxd_instruction instruction;
    if (!gfxd_decode(d->request.isa, &(gfxd_reader){s->bytes, SAMPLE_SIZE, .err = &err}, &instruction))
        return false;
    d->describe(s, &instruction);
    return true;
}

int describe_requested(int argc, char **argv, describer *describe) {
    description d = {.describe = describe};
    if (!parse_request(argc - 1, argv + 1, &d.request))
        return 2;
    visit_requested(&d.request, describe_if_valid, &d);
    return fflush(stdout) != 0;
}
