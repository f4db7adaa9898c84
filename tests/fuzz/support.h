/* What the fuzzers share. */
#ifndef TESTS_FUZZ_SUPPORT_H
#define TESTS_FUZZ_SUPPORT_H

#include "base/source.h"
#include "base/text.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

_Noreturn void report_broken(const char *promise, const char *file, int line);
#define EXPECT(holds) ((holds) ? (void)0 : report_broken(#holds, __FILE__, __LINE__))
/* For a check that gives a broken promise, or NULL. */
void expect_none(const char *broken);

bool lacks_memory(const gfxd_error *err);
/* Whether `part` is empty, or lies in the `size` bytes at `whole`. */
bool lies_in(gfxd_text part, const void *whole, size_t size);
/* It reads all of the text, so that a sanitizer sees one that is too long. */
bool has_terminator(gfxd_text text);
/* For the choices that an input makes beside its bytes. */
uint64_t hash_of(uint64_t start, const void *data, size_t size);

/* A file with no name and these bytes. The caller closes it. */
int file_with(const void *data, size_t size);

#endif
