/* What the library promises of any ELF file, however damaged. */
#ifndef TESTS_FUZZ_OBJECT_H
#define TESTS_FUZZ_OBJECT_H

#include "support.h"

void check_object(const uint8_t *data, size_t size);

#endif
