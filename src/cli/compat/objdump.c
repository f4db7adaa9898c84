/* `objdump`: the flags and exit codes of llvm-objdump. */
#include "base/text.h"
#include "cli/command_line.h"
#include "cli/commands.h"
#include "cli/compat/objdump_listing.h"

#include <ctype.h>
#include <getopt.h>
#include <stdlib.h>

enum { FAILED = 1, NO_ACTION = 2 };
enum { OPERAND = 1 }; /* what getopt_long returns for a word that is no flag */
enum { MCPU = 256, MATTR, THREADS, HELP, VERSION, OWN /* and up: one of ours, by its id */ };
enum { FIRST_OWN = CLI_OPTION_SCAN, OWN_COUNT = CLI_OPTION_MAX_EXPANSION + 1 - FIRST_OWN };

static const struct {
    struct option option;
    const char *spelling, *help;
} flags[] = {
    {{"disassemble", no_argument, NULL, 'd'}, "-d, --disassemble", "disassemble the executable sections"},
    {{"disassemble-zeroes", no_argument, NULL, 'z'}, "-z, --disassemble-zeroes", "do not skip runs of zeros"},
    {{"mcpu", required_argument, NULL, MCPU}, "--mcpu=PROCESSOR", "instead of the one in the ELF header"},
    {{"mattr", required_argument, NULL, MATTR},
     "--mattr=FEATURES",
     "+wavefrontsize32 or +wavefrontsize64, instead of each kernel's own"},
    {{"threads", required_argument, NULL, THREADS}, "--threads=N", "threads to use (default: all cores)"},
    {{"help", no_argument, NULL, HELP}, "--help", "show this"},
    {{"version", no_argument, NULL, VERSION}, "--version", "show the version"},
};

typedef struct {
    cli_options options;
    cli_objdump_settings settings;
    gfxd_region_options code;
    int action; /* 'd', HELP or VERSION */
    gfxd_error err;
} request;

static int help(void) {
    cli_console console;
    cli_console_open(&console, CLI_COLOR_NEVER);
    gfxd_out_string(&console.out,
                    "Usage: gfxdump objdump -d [OPTIONS] INPUT...\n\n"
                    "objdump: the flags and the output of llvm-objdump, for AMD GPU code.\n"
                    "A link to gfxdump named llvm-objdump or objdump does the same.\n\nOptions:\n");
    for (size_t i = 0; i < GFXD_COUNT(flags); i++)
        gfxd_out_format(&console.out, "  %-25s %s\n", flags[i].spelling, flags[i].help);
    for (const cli_option *own = cli_option_table + FIRST_OWN; own < cli_option_table + FIRST_OWN + OWN_COUNT;
         own++)
        gfxd_out_format(&console.out, "  --%s%c%-*s %s\n", own->name, own->value ? '=' : ' ',
                        22 - (int)strlen(own->name), own->value ? own->value : "", own->help);
    gfxd_out_string(&console.out, "\nExamples:\n"
                                  "  gfxdump objdump -d kernel.co\n"
                                  "  gfxdump objdump -dz objects/*.co > listing.txt\n");
    return cli_console_close(&console) ? CLI_EXIT_DONE : FAILED;
}

static void choose_processor(request *r, char *name) {
    for (char *c = name; *c; c++)
        *c = (char)tolower((unsigned char)*c);
    const gfxd_processor *processor = gfxd_target_parse(gfxd_text_of(name)).processor;
    if (processor)
        r->code.processor = processor->name;
    else
        gfxd_fail(&r->err, GFXD_NO_OFFSET, "--mcpu: '%s' is no processor that we know, such as gfx90a", name);
}

static void choose_features(request *r, char *list) {
    static const struct {
        const char *name;
        unsigned wave_size; /* 0 for those that change nothing in a listing */
    } features[] = {{"+wavefrontsize32", 32},
                    {"+wavefrontsize64", 64},
                    {"-wavefrontsize32"},
                    {"-wavefrontsize64"},
                    {"+xnack"},
                    {"-xnack"},
                    {"+sramecc"},
                    {"-sramecc"}};
    for (const char *name; (name = strtok_r(list, ", \r\n", &list));) {
        size_t i = 0;
        while (i < GFXD_COUNT(features) && strcasecmp(name, features[i].name) != 0)
            i++;
        if (i == GFXD_COUNT(features))
            gfxd_fail(&r->err, GFXD_NO_OFFSET, "--mattr: the feature '%s' is not supported", name);
        else if (features[i].wave_size)
            r->code.wave_size = features[i].wave_size;
    }
}

static void choose_threads(request *r, const char *text) {
    char *end = NULL;
    const long count = strtol(text, &end, 10);
    if (*end || count < 1)
        gfxd_fail(&r->err, GFXD_NO_OFFSET, "--threads needs a whole number from 1 up, not '%s'", text);
    r->options.threads = count < GFXD_MAX_THREADS ? (unsigned)count : GFXD_MAX_THREADS;
}

static void apply(request *r, int code, const char *word) {
    if (code == OPERAND)
        r->options.inputs.items[r->options.inputs.count++] = optarg;
    else if (code == 'd' || code == HELP || code == VERSION)
        r->action = code > r->action ? code : r->action;
    else if (code == 'z')
        r->settings.shows_zeros = true;
    else if (code == MCPU)
        choose_processor(r, optarg);
    else if (code == MATTR)
        choose_features(r, optarg);
    else if (code == THREADS)
        choose_threads(r, optarg);
    else if (code >= OWN)
        cli_apply_walk_option(&r->options.walk, (cli_option_id)(code - OWN), optarg, &r->err);
    else if (code == ':')
        gfxd_fail(&r->err, GFXD_NO_OFFSET, "'%s' needs a value", word);
    else if (optopt && optopt < MCPU && optopt != 'd' && optopt != 'z')
        gfxd_fail(&r->err, GFXD_NO_OFFSET, "the flag '-%c' is not supported", optopt);
    else
        gfxd_fail(&r->err, GFXD_NO_OFFSET, "the flag '%s' is not supported", word);
}

static void parse(request *r, int argc, char **argv) {
    struct option long_options[GFXD_COUNT(flags) + OWN_COUNT + 1] = {{0}};
    for (size_t i = 0; i < GFXD_COUNT(flags); i++)
        long_options[i] = flags[i].option;
    for (int id = FIRST_OWN; id < FIRST_OWN + OWN_COUNT; id++)
        long_options[(int)GFXD_COUNT(flags) + id - FIRST_OWN] =
            (struct option){cli_option_table[id].name, cli_option_table[id].value != NULL, NULL, OWN + id};
    for (int code; (code = getopt_long(argc, argv, "-:dz", long_options, NULL)) != -1;)
        apply(r, code, argv[optind - 1]);
    cli_strings *inputs = &r->options.inputs;
    while (optind < argc)
        inputs->items[inputs->count++] = argv[optind++];
    if (!inputs->count)
        inputs->items[inputs->count++] = "a.out";
}

static int execute(const request *r) {
    if (gfxd_failed(&r->err) || !r->action) {
        cli_say("%s; see 'gfxdump objdump --help'",
                gfxd_failed(&r->err) ? r->err.what : "nothing to do without -d");
        return gfxd_failed(&r->err) ? FAILED : NO_ACTION;
    }
    if (r->action != 'd')
        return r->action == HELP ? help() : cli_version();
    cli_run *run = cli_run_start(&r->options);
    if (!run)
        return FAILED;
    const cli_code_view view = cli_objdump_view(&r->settings, r->code);
    cli_walk_code(run, &view);
    return cli_run_end(run) == CLI_EXIT_DONE ? CLI_EXIT_DONE : FAILED;
}

int cli_objdump(int argc, char **argv) {
    request r = {.options.inputs.items = (const char **)calloc((size_t)argc + 1, sizeof(char *))};
    if (r.options.inputs.items)
        parse(&r, argc, argv);
    else
        gfxd_fail_no_memory(&r.err);
    const int status = execute(&r);
    free((void *)r.options.inputs.items);
    return status;
}
