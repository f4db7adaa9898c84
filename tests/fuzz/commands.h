/* Running the program inside the fuzzer. The file `commands` has a line for each way to run it: the format of
 * its output, and its words. */
#ifndef TESTS_FUZZ_COMMANDS_H
#define TESTS_FUZZ_COMMANDS_H

#include "support.h"

/* Runs the command that `choice` selects with these bytes as standard input, and checks what it writes. */
void check_command(uint8_t choice, const uint8_t *data, size_t size);

#endif
