/* docgen man|bash|zsh|fish: writes the man page or a shell's completions from the program's own tables. */
#include "cli/console.h"
#include "writers.h"

#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
    static const struct {
        const char *name;
        void (*write)(gfxd_out *out);
    } writers[] = {{"man", write_man}, {"bash", write_bash}, {"zsh", write_zsh}, {"fish", write_fish}};
    for (size_t i = 0; argc == 2 && i < GFXD_COUNT(writers); i++) {
        if (strcmp(argv[1], writers[i].name) != 0)
            continue;
        cli_console console;
        gfxd_output output;
        cli_console_open(&console);
        gfxd_output_open(&output, &console.client);
        writers[i].write(&output.out);
        const bool is_written = gfxd_output_close(&output);
        cli_console_close(&console);
        return is_written ? EXIT_SUCCESS : EXIT_FAILURE;
    }
    (void)fputs("Usage: docgen man|bash|zsh|fish\n", stderr);
    return EXIT_FAILURE;
}
