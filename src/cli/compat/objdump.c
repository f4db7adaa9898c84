/* `objdump`: the flags and exit codes of llvm-objdump. */
#include "base/text.h"
#include "cli/commands.h"
#include "cli/compat/flags.h"
#include "cli/compat/objdump_listing.h"

#include <ctype.h>

enum { FAILED = 1, NO_ACTION = 2 };
enum { DISASSEMBLE, ZEROES, MCPU, MATTR, FLAG_COUNT };

static const cli_flag flags[FLAG_COUNT] = {
    [DISASSEMBLE] = {"-d, --disassemble", NULL, "disassemble the executable sections"},
    [ZEROES] = {"-z, --disassemble-zeroes", NULL, "do not skip runs of zeros"},
    [MCPU] = {"--mcpu", "PROCESSOR", "instead of the one in the ELF header"},
    [MATTR] = {"--mattr", "FEATURES", "+wavefrontsize32 or +wavefrontsize64, instead of each kernel's own"},
};

typedef struct {
    cli_objdump_settings settings;
    gfxd_region_options code;
    bool disassembles;
} request;

static void choose_processor(request *r, char *name, gfxd_error *err) {
    for (char *c = name; *c; c++)
        *c = (char)tolower((unsigned char)*c);
    const gfxd_processor *processor = gfxd_target_parse(gfxd_text_of(name)).processor;
    if (processor)
        r->code.processor = processor->name;
    else
        gfxd_fail(err, GFXD_NO_OFFSET, "--mcpu: '%s' is no processor that we know, such as gfx90a", name);
}

static void choose_features(request *r, char *list, gfxd_error *err) {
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
            gfxd_fail(err, GFXD_NO_OFFSET, "--mattr: the feature '%s' is not supported", name);
        else if (features[i].wave_size)
            r->code.wave_size = features[i].wave_size;
    }
}

static void apply(void *context, size_t flag, char *value, gfxd_error *err) {
    request *r = context;
    r->disassembles |= flag == DISASSEMBLE;
    r->settings.shows_zeros |= flag == ZEROES;
    if (flag == MCPU)
        choose_processor(r, value, err);
    else if (flag == MATTR)
        choose_features(r, value, err);
}

static int execute(void *context, cli_options *options) {
    const request *r = context;
    if (!r->disassembles) {
        cli_stand_in_refuse("objdump", "nothing to do without -d");
        return NO_ACTION;
    }
    if (!options->inputs.count)
        options->inputs.items[options->inputs.count++] = "a.out";
    cli_run *run = cli_run_start(options);
    if (!run)
        return FAILED;
    const cli_code_view view = cli_objdump_view(&r->settings, r->code);
    cli_walk_code(run, &view);
    return cli_run_end(run) == CLI_EXIT_DONE ? CLI_EXIT_DONE : FAILED;
}

int cli_objdump(int argc, char **argv) {
    static const cli_stand_in objdump = {
        "objdump",
        "-d [OPTIONS] INPUT...",
        "objdump: the flags and the output of llvm-objdump, for AMD GPU code.\n"
        "A link to gfxdump named llvm-objdump or objdump does the same.\n",
        "  gfxdump objdump -d kernel.co\n"
        "  gfxdump objdump -dz objects/*.co > listing.txt\n",
        flags,
        FLAG_COUNT,
        apply,
        execute,
        FAILED,
    };
    return cli_stand_in_run(&objdump, &(request){0}, argc, argv);
}
