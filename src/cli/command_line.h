/* The one table of commands and options, which drives parsing, help, the man page and the completions. */
#ifndef GFXD_CLI_COMMAND_LINE_H
#define GFXD_CLI_COMMAND_LINE_H

#include "base/out.h"
#include "cli/options.h"

typedef enum {
    CLI_OPTION_OUTPUT,
    CLI_OPTION_KEEP,
    CLI_OPTION_STRIP_DEBUG,
    CLI_OPTION_COMPRESS,
    CLI_OPTION_ALLOW_MISSING,
    CLI_OPTION_DRY_RUN,
    CLI_OPTION_TARGET,
    CLI_OPTION_KERNEL,
    CLI_OPTION_SORT,
    CLI_OPTION_TOP,
    CLI_OPTION_ARGS,
    CLI_OPTION_BLOCK_SIZE,
    CLI_OPTION_DYNAMIC_LDS,
    CLI_OPTION_DEVICE,
    CLI_OPTION_STRICT,
    CLI_OPTION_IGNORE,
    CLI_OPTION_FAIL_ON,
    CLI_OPTION_CODE,
    CLI_OPTION_FORMAT,
    CLI_OPTION_MIX,
    CLI_OPTION_LINES,
    CLI_OPTION_SOURCE,
    CLI_OPTION_PATH_MAP,
    CLI_OPTION_LIVE,
    CLI_OPTION_LOAD_BASE,
    CLI_OPTION_COUNT_HITS,
    CLI_OPTION_LIST_HITS,
    CLI_OPTION_IGNORE_CASE,
    CLI_OPTION_MAX_CODE,
    CLI_OPTION_ASM,
    CLI_OPTION_WAVE_SIZE,
    CLI_OPTION_JSON,
    CLI_OPTION_CSV,
    CLI_OPTION_THREADS,
    CLI_OPTION_COLOR,
    CLI_OPTION_SCAN,
    CLI_OPTION_VERIFY,
    CLI_OPTION_MAX_DEPTH,
    CLI_OPTION_MAX_SIZE,
    CLI_OPTION_MAX_EXPANSION,
    CLI_OPTION_HELP,
    CLI_OPTION_VERSION,
    CLI_OPTION_COUNT,
} cli_option_id;

typedef struct {
    char letter; /* 0 if it has none */
    const char *name;
    const char *value; /* NULL if it takes none */
    const char *help;
} cli_option;

typedef struct {
    const char *name, *summary;
    uint64_t options; /* a bit for each cli_option_id that it takes */
    int (*run)(const cli_options *options);
    int (*run_raw)(int argc, char **argv); /* instead, for a stand-in for another tool */
    const char *details, *examples;
    const char *operands; /* for its usage; NULL for "INPUT..." */
    bool kernels_are_functions;
    unsigned formats; /* a bit for each cli_format that it has beside text, JSON and CSV */
    void (*write_more_help)(gfxd_out *out); /* or NULL */
    const struct cli_stand_in *tool;        /* the flags and the help that go with `run_raw` */
} cli_command;

/* What help says of the program as a whole. */
typedef struct {
    const char *usage, *about, *inputs, *examples, *exit_codes;
} cli_program;

extern const cli_option cli_option_table[CLI_OPTION_COUNT];
/* The first is the default. A row without a name ends it. */
extern const cli_command cli_command_table[];
extern const cli_program cli_overview;
extern const char *const cli_format_names[CLI_FORMAT_COUNT];
extern const char *const cli_color_names[CLI_COLOR_COUNT];
/* The options that the stand-ins take too, by their long names alone: their letters mean other things there.
 */
extern const uint64_t cli_stand_in_options;

static inline const char *cli_operands_of(const cli_command *command) {
    return command->operands ? command->operands : "INPUT...";
}

/* For --threads and the options of the walk, which the stand-ins take too. Others are passed over. */
void cli_apply_shared_option(cli_options *options, cli_option_id id, const char *value, gfxd_error *err);

/* Runs what the command line asks for, and returns the exit code. */
int cli_dispatch(int argc, char **argv);
/* For a command, or with NULL for the program. */
int cli_help(const cli_command *command);
int cli_version(void);

#endif
