#include "cli/compat/flags.h"

#include "base/text.h"
#include "cli/command_line.h"
#include "cli/console.h"
#include "cli/reads.h"

#define HAVE_DECL_BASENAME 1 /* or libiberty's header declares its own */
#include <libiberty/libiberty.h>
#include <stdio.h>

typedef struct {
    const cli_stand_in *tool;
    void *context;
    char **next, **end;
    cli_options options;
    bool wants_help, wants_version;
    gfxd_error err;
} parser;

static bool is_spelt(const cli_flag *flag, gfxd_text spelling, const char *ending) {
    for (const char *at = flag->spellings; *at; at += strspn(at, ", ")) {
        const size_t size = strcspn(at, ",");
        if (size == spelling.size + strlen(ending) && memcmp(at, spelling.data, spelling.size) == 0 &&
            gfxd_text_ends((gfxd_text){at, size}, ending))
            return true;
        at += size;
    }
    return false;
}

static const cli_flag *find_flag(const cli_stand_in *tool, gfxd_text spelling, const char *ending) {
    for (const cli_flag *flag = tool->flags; flag < tool->flags + tool->count; flag++)
        if (is_spelt(flag, spelling, ending))
            return flag;
    return NULL;
}

/* `joined` is the value that stands in the flag's own word, or NULL. */
static const char *take_value(parser *p, gfxd_text spelling, bool needs_one, const char *joined) {
    if (needs_one && !joined && p->next < p->end)
        return *p->next++;
    if (needs_one != (joined != NULL))
        gfxd_fail(&p->err, GFXD_NO_OFFSET, "'%.*s' %s value", (int)spelling.size, spelling.data,
                  needs_one ? "needs a" : "takes no");
    return joined;
}

static void apply(parser *p, const cli_flag *flag, gfxd_text spelling, const char *joined) {
    if (!flag) {
        gfxd_fail(&p->err, GFXD_NO_OFFSET, "the flag '%.*s' is not supported", (int)spelling.size,
                  spelling.data);
        return;
    }
    const char *value = take_value(p, spelling, flag->value != NULL, joined);
    if (!gfxd_failed(&p->err))
        p->tool->apply(p->context, (size_t)(flag - p->tool->flags), value, &p->err);
}

static bool apply_shared(parser *p, gfxd_text spelling, const char *joined) {
    for (cli_option_id id = 0; id < CLI_OPTION_COUNT; id++) {
        if (!(cli_stand_in_options >> id & 1) ||
            !gfxd_text_is((gfxd_text){spelling.data + 2, spelling.size - 2}, cli_option_table[id].name))
            continue;
        const char *value = take_value(p, spelling, cli_option_table[id].value != NULL, joined);
        p->wants_help |= id == CLI_OPTION_HELP;
        p->wants_version |= id == CLI_OPTION_VERSION;
        cli_apply_shared_option(&p->options, id, value ? value : "", &p->err);
        return true;
    }
    return false;
}

static void parse_long(parser *p, const char *word) {
    const gfxd_text spelling = {word, strcspn(word, "=")};
    const char *joined = word[spelling.size] ? word + spelling.size + 1 : NULL;
    const cli_flag *flag = joined ? find_flag(p->tool, spelling, "=") : NULL;
    flag = flag ? flag : find_flag(p->tool, spelling, "");
    if (flag || !apply_shared(p, spelling, joined))
        apply(p, flag, spelling, joined);
}

/* Letters may be joined, and the first that takes a value takes the rest. */
static void parse_letters(parser *p, const char *word) {
    for (const char *at = word + 1; *at && !gfxd_failed(&p->err); at++) {
        const gfxd_text spelling = {(const char[]){'-', *at}, 2};
        const cli_flag *flag = find_flag(p->tool, spelling, "");
        const bool takes_rest = flag && flag->value && at[1];
        if (*at == 'h' && p->tool->has_short_help)
            p->wants_help = true;
        else
            apply(p, flag, spelling, takes_rest ? at + 1 : NULL);
        if (takes_rest)
            return;
    }
}

static int help(const cli_stand_in *tool) {
    enum { WIDTH = 34 };
    cli_console console;
    cli_console_open(&console, CLI_COLOR_NEVER);
    gfxd_out *out = &console.out;
    gfxd_out_format(out, "Usage: gfxdump %s %s\n\n%s\nOptions:\n", tool->name, tool->usage, tool->about);
    char spelling[128];
    for (const cli_flag *flag = tool->flags; flag < tool->flags + tool->count; flag++) {
        const bool has_space = flag->value && !gfxd_text_ends(gfxd_text_of(flag->spellings), "=");
        (void)snprintf(spelling, sizeof spelling, "%s%s%s", flag->spellings, has_space ? " " : "",
                       flag->value ? flag->value : "");
        gfxd_out_format(out, "  %-*s %s\n", WIDTH, spelling, flag->help);
    }
    for (unsigned id = 0; id < CLI_OPTION_COUNT; id++) {
        const cli_option *option = &cli_option_table[id];
        if (!(cli_stand_in_options >> id & 1))
            continue;
        (void)snprintf(spelling, sizeof spelling, "--%s %s", option->name,
                       option->value ? option->value : "");
        gfxd_out_format(out, "  %-*s %s\n", WIDTH, spelling, option->help);
    }
    gfxd_out_format(out, "\nExamples:\n%s", tool->examples);
    return cli_console_close(&console) ? CLI_EXIT_DONE : tool->usage_exit;
}

void cli_stand_in_refuse(const char *name, const char *cause) {
    cli_say("%s; see 'gfxdump %s --help'", cause, name);
}

static int execute(parser *p) {
    for (bool are_all_inputs = false; p->next < p->end && !gfxd_failed(&p->err);) {
        const char *word = *p->next++;
        if (are_all_inputs || word[0] != '-' || !word[1])
            p->options.inputs.items[p->options.inputs.count++] = word;
        else if (strcmp(word, "--") == 0)
            are_all_inputs = true;
        else if (word[1] == '-')
            parse_long(p, word);
        else
            parse_letters(p, word);
    }
    if (gfxd_failed(&p->err)) {
        cli_stand_in_refuse(p->tool->name, p->err.what);
        return p->tool->usage_exit;
    }
    if (p->wants_help || p->wants_version)
        return p->wants_help ? help(p->tool) : cli_version();
    return p->tool->run(p->context, &p->options);
}

int cli_stand_in_run(const cli_stand_in *tool, void *context, int argc, char **argv) {
    char **words = argv;
    cli_note_response_files(argv);
    expandargv(&argc, &words);
    parser p = {tool, context, words + 1, words + argc};
    gfxd_arena arena = {0};
    /* With room for a default input. */
    p.options.inputs.items =
        (const char **)gfxd_arena_alloc(&arena, (uint64_t)argc + 1, sizeof(char *), &p.err);
    const int status = execute(&p);
    gfxd_arena_free(&arena);
    if (words != argv)
        freeargv(words);
    return status;
}
