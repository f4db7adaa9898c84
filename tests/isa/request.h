/* What the test programs' command lines share: PROCESSOR WAVE_SIZE [SEED EFFORT [tame]].
 * Without a seed, the samples are the lines of standard input, in hexadecimal. */
#ifndef TESTS_ISA_REQUEST_H
#define TESTS_ISA_REQUEST_H

#include "words.h"

typedef struct {
    const char *processor;
    const gfxd_isa *isa;
    bool is_seeded;
    sampling how;
} request;

/* Says what is wrong if it returns false. */
bool parse_request(int count, char **arguments, request *out);
void visit_requested(const request *r, sample_visitor *visit, void *context);

typedef void describer(const sample *s, const gfxd_instruction *instruction);
/* The whole of a program that prints something for each sample that is an instruction. Returns its status. */
int describe_requested(int argc, char **argv, describer *describe);

void print_bytes(const sample *s, size_t size);

#endif
