/* What the decoder and the formatter promise their callers. Each check gives a broken promise, or NULL. */
#ifndef TESTS_ISA_PROMISES_H
#define TESTS_ISA_PROMISES_H

#include "isa/instruction.h"

typedef struct {
    gfxd_instruction instruction;
    size_t size, text_size; /* both 0 if there is no instruction */
    char text[GFXD_MAX_TEXT];
} reading;

/* Decodes and formats the start of these bytes. */
const char *check_reading(const gfxd_isa *isa, const uint8_t *bytes, size_t size, reading *out);
/* Reads the instruction again alone, and cut to `cut` modulo its size. Both lie at the end of their array, so
 * that a sanitizer sees a read past them. */
const char *check_cuts(const uint8_t *bytes, const reading *whole, size_t cut);

#endif
