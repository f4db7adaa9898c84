/* The flags of a stand-in for another tool: one table for each, which drives parsing and help. */
#ifndef GFXD_CLI_COMPAT_FLAGS_H
#define GFXD_CLI_COMPAT_FLAGS_H

#include "base/arena.h"
#include "cli/options.h"

typedef struct {
    const char *spellings; /* as in "-j, --section"; one that ends in "=" takes a value only so */
    const char *value;     /* NULL if it takes none */
    const char *help;
} cli_flag;

typedef struct cli_stand_in {
    const char *name, *usage, *about, *examples;
    const cli_flag *flags;
    size_t count;
    /* `index` is the flag's in the table. `value` is NULL for a flag without one, and lasts for the run. */
    void (*apply)(void *context, size_t index, const char *value, gfxd_error *err);
    /* Once all flags are sound. Returns the exit code. */
    int (*run)(void *context, cli_options *options);
    int usage_exit;
    bool has_short_help; /* -h */
} cli_stand_in;

/* Parses from argv[1] on, with any @FILE replaced by its words, and runs it. Every stand-in also takes
 * cli_stand_in_options. No flag may be abbreviated, and an unknown one is refused. */
int cli_stand_in_run(const cli_stand_in *tool, void *context, int argc, char **argv);

/* Says what is wrong, and where the help is. */
void cli_stand_in_refuse(const char *name, const char *cause);

#endif
