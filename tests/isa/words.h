/* Streams of instruction words: every opcode and layout that we know, and words near and far. */
#ifndef TESTS_ISA_WORDS_H
#define TESTS_ISA_WORDS_H

#include "isa/instruction.h"

enum { SAMPLE_SIZE = 24 };

typedef struct {
    uint8_t bytes[SAMPLE_SIZE];
} sample;

/* Returns whether the sample is an instruction, which makes it a base for further ones. */
typedef bool sample_visitor(void *context, const sample *s);

typedef struct {
    uint64_t seed;
    /* 0 gives only the sweep of all opcodes, which owes nothing to our tables. Each further unit gives a few
     * hundred thousand samples, and from 8 on each instruction has its own sweep of every field. */
    unsigned effort;
    bool only_tame; /* just a few of each layout, with numbered registers as operands */
} sampling;

void visit_samples(const gfxd_isa *isa, sampling how, sample_visitor *visit, void *context);

#endif
