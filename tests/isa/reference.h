/* LLVM's disassembler, loaded at run time so that either of two versions can serve. */
#ifndef TESTS_ISA_REFERENCE_H
#define TESTS_ISA_REFERENCE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { REFERENCE_CRASHED = -1 };

bool reference_open(const char *library, const char *processor, unsigned wave_size);
/* The size of the instruction, whose text is then in `text`; 0 if there is none; or REFERENCE_CRASHED. */
int reference_decode(uint8_t *bytes, size_t size, char *text, size_t room);

#endif
