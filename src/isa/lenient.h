/* Words that are no instructions because of an illegal operand, in the text that LLVM gives them all the
 * same. Data that is read as code has many. */
#ifndef GFXD_ISA_LENIENT_H
#define GFXD_ISA_LENIENT_H

#include "isa/instruction.h"

/* What LLVM puts in a comment after the line; it may be empty. */
typedef struct {
    char text[GFXD_MAX_OPERANDS * 64];
} gfxd_warnings;

/* For bytes that gfxd_decode refuses. It writes to `text`, which has the room of GFXD_MAX_TEXT, and returns
 * the end of that; or NULL if more is wrong. `out` then tells the size and any branch. */
char *gfxd_read_leniently(const gfxd_isa *isa, gfxd_reader code, gfxd_instruction *out, char *text,
                          gfxd_warnings *warnings);

#endif
