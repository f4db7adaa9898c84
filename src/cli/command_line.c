#include "cli/command_line.h"

#include "base/text.h"
#include "cli/console.h"

#include <ctype.h>
#include <errno.h>
#include <getopt.h>
#include <stdlib.h>
#include <unistd.h>

/* What getopt_long returns for a word that is no option, and for the first long option. */
enum { OPERAND = 1, FIRST_LONG = 256 };

typedef struct {
    const cli_command *command; /* NULL until one is named */
    cli_options options;
    uint64_t given; /* a bit for each option */
    gfxd_arena arena;
    gfxd_error err;
} parser;

static const cli_command *find_command(const char *name) {
    for (const cli_command *command = cli_command_table; command->name; command++)
        if (strcmp(command->name, name) == 0)
            return command;
    return NULL;
}

/* A link named "objdump", or with a name like "llvm-objdump-22", chooses that command. */
static const cli_command *command_of_program(const char *path) {
    const char *name = strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
    const char *llvm = strstr(name, "llvm-");
    for (const cli_command *command = cli_command_table; command->name; command++)
        if (command->run_raw &&
            (strcmp(name, command->name) == 0 ||
             (llvm && gfxd_text_starts(gfxd_text_of(llvm + strlen("llvm-")), command->name))))
            return command;
    return NULL;
}

/* Values often come from a file or a pipe, with its byte order mark, spaces and line ends. */
static const char *trimmed(parser *p, gfxd_text text) {
    text = gfxd_text_after(text, gfxd_byte_order_mark_size(text));
    while (text.size && isspace((unsigned char)text.data[text.size - 1]))
        text.size--;
    while (text.size && isspace((unsigned char)text.data[0]))
        text = (gfxd_text){text.data + 1, text.size - 1};
    return gfxd_text_copy(text, &p->arena, &p->err).data;
}

/* A space parts two target ids, but not the words of a product's name. */
static size_t first_item_size(const char *list) {
    size_t size = 0;
    while (!strchr(",;\t\r\n", list[size]) && strncasecmp(list + size, " gfx", strlen(" gfx")) != 0 &&
           strncasecmp(list + size, " amdgcn", strlen(" amdgcn")) != 0)
        size++;
    return size;
}

static void add_list(parser *p, cli_option_id id, cli_strings *items, const char *list) {
    const size_t before = items->count;
    while (*list) {
        const size_t size = first_item_size(list);
        const char *item = trimmed(p, (gfxd_text){list, size});
        if (*item && strcasecmp(item, GFXD_TARGET_LABEL) != 0)
            cli_strings_add(items, item, &p->arena, &p->err);
        list += size + (list[size] != '\0');
    }
    if (items->count == before)
        gfxd_fail(&p->err, GFXD_NO_OFFSET, "--%s needs %s", cli_option_table[id].name,
                  items == &p->options.targets || id == CLI_OPTION_DEVICE ? "a target, such as gfx90a"
                                                                          : "a name");
}

static uint64_t parse_count(cli_option_id id, const char *text, gfxd_error *err) {
    char *end = NULL;
    const uint64_t count = strtoull(text, &end, 10);
    if (!isdigit((unsigned char)*text) || *end || !count)
        gfxd_fail(err, GFXD_NO_OFFSET, "--%s needs a whole number from 1 up, not '%s'",
                  cli_option_table[id].name, text);
    return count;
}

static uint64_t parse_size(cli_option_id id, const char *text, gfxd_error *err) {
    static const char units[] = "KMGT";
    char *end = NULL;
    const uint64_t count = strtoull(text, &end, 10);
    const char *unit = *end ? strchr(units, toupper((unsigned char)*end)) : NULL;
    const char *rest = end + (unit != NULL);
    const unsigned shift = unit ? 10 * (unsigned)(unit - units + 1) : 0;
    if (!isdigit((unsigned char)*text) || !count ||
        (*rest && strcasecmp(rest, "B") != 0 && strcasecmp(rest, "iB") != 0))
        gfxd_fail(err, GFXD_NO_OFFSET, "--%s needs a size such as 4096, 48K or 64G, not '%s'",
                  cli_option_table[id].name, text);
    return count > UINT64_MAX >> shift ? UINT64_MAX : count << shift;
}

void cli_apply_shared_option(cli_options *options, cli_option_id id, const char *value, gfxd_error *err) {
    const uint64_t threads = id == CLI_OPTION_THREADS ? parse_count(id, value, err) : options->threads;
    options->threads = threads < UINT16_MAX ? (unsigned)threads : UINT16_MAX;
    gfxd_walk_options *walk = &options->walk;
    walk->scans_all |= id == CLI_OPTION_SCAN;
    walk->verifies_all |= id == CLI_OPTION_VERIFY;
    if (id == CLI_OPTION_MAX_DEPTH)
        walk->limits.depth = parse_count(id, value, err);
    else if (id == CLI_OPTION_MAX_SIZE)
        walk->limits.size = parse_size(id, value, err);
    else if (id == CLI_OPTION_MAX_EXPANSION)
        walk->limits.expansion = parse_count(id, value, err);
    if (walk->limits.depth > GFXD_GREATEST_DEPTH)
        gfxd_fail(err, GFXD_NO_OFFSET, "--max-depth can be at most %d", GFXD_GREATEST_DEPTH);
}

static uint64_t parse_block_size(parser *p, const char *text) {
    uint64_t size = 1;
    const char *at = text;
    for (char *end = NULL; isdigit((unsigned char)*at); at = end + (*end && strchr("xX,*", *end) && end[1])) {
        const uint64_t count = strtoull(at, &end, 10);
        size = count <= GFXD_LARGEST_WORKGROUP && size * count <= GFXD_LARGEST_WORKGROUP ? size * count : 0;
    }
    if (*at || !size)
        gfxd_fail(&p->err, GFXD_NO_OFFSET,
                  "--block-size needs 1 to %d work-items, as in 256 or 16x16, not '%s'",
                  GFXD_LARGEST_WORKGROUP, text);
    return size;
}

static void choose_format(parser *p, const char *name) {
    cli_format format = CLI_TEXT;
    while (format + 1 < CLI_FORMAT_COUNT && strcasecmp(name, cli_format_names[format]) != 0)
        format++;
    if (strcasecmp(name, cli_format_names[format]) != 0)
        gfxd_fail(&p->err, GFXD_NO_OFFSET, "there is no format '%s'", name);
    if (p->options.format != CLI_TEXT && p->options.format != format)
        gfxd_fail(&p->err, GFXD_NO_OFFSET, "choose one of %s and %s", cli_format_names[p->options.format],
                  name);
    p->options.format = format;
}

static cli_color_mode parse_color(parser *p, const char *text) {
    for (unsigned i = 0; i < CLI_COLOR_COUNT; i++)
        if (strcasecmp(text, cli_color_names[i]) == 0)
            return (cli_color_mode)i;
    gfxd_fail(&p->err, GFXD_NO_OFFSET, "--color takes auto, always or never, not '%s'", text);
    return CLI_COLOR_AUTO;
}

/* NULL for an option that is no plain switch. */
static bool *switch_of(cli_options *options, cli_option_id id) {
    bool *const switches[CLI_OPTION_COUNT] = {
        [CLI_OPTION_ARGS] = &options->args,
        [CLI_OPTION_STRIP_DEBUG] = &options->strips_debug,
        [CLI_OPTION_COMPRESS] = &options->compresses,
        [CLI_OPTION_ALLOW_MISSING] = &options->allows_missing,
        [CLI_OPTION_DRY_RUN] = &options->is_dry_run,
        [CLI_OPTION_STRICT] = &options->is_strict,
        [CLI_OPTION_CODE] = &options->shows_code,
        [CLI_OPTION_ASM] = &options->as_assembly,
        [CLI_OPTION_MIX] = &options->shows_mix,
        [CLI_OPTION_LINES] = &options->shows_lines,
        [CLI_OPTION_SOURCE] = &options->shows_source,
        [CLI_OPTION_LIVE] = &options->shows_live,
        [CLI_OPTION_COUNT_HITS] = &options->counts_hits,
        [CLI_OPTION_LIST_HITS] = &options->lists_hits,
        [CLI_OPTION_IGNORE_CASE] = &options->ignores_case,
    };
    return switches[id];
}

static void apply(parser *p, cli_option_id id, const char *value) {
    cli_options *options = &p->options;
    p->given |= UINT64_C(1) << id;
    if (id == CLI_OPTION_KERNEL)
        value = trimmed(p, gfxd_text_of(value));
    if (cli_option_table[id].value && !*value)
        gfxd_fail(&p->err, GFXD_NO_OFFSET, "--%s needs a value, but got an empty one",
                  cli_option_table[id].name);
    bool *const is_on = switch_of(options, id);
    if (is_on)
        *is_on = true;
    switch (id) {
    case CLI_OPTION_OUTPUT:
        options->output = value;
        break;
    case CLI_OPTION_KEEP:
    case CLI_OPTION_TARGET:
        add_list(p, id, &options->targets, value);
        break;
    case CLI_OPTION_KERNEL:
        cli_strings_add(&options->kernels, value, &p->arena, &p->err);
        break;
    case CLI_OPTION_SORT:
        options->sort = value;
        break;
    case CLI_OPTION_TOP:
        options->top = parse_count(id, value, &p->err);
        break;
    case CLI_OPTION_BLOCK_SIZE:
        options->launch.block_size = parse_block_size(p, value);
        break;
    case CLI_OPTION_DYNAMIC_LDS:
        options->launch.dynamic_lds =
            strcmp(value, "0") == 0 ? GFXD_NO_DYNAMIC_LDS : parse_size(id, value, &p->err);
        break;
    case CLI_OPTION_DEVICE:
        add_list(p, id, &options->devices, value);
        break;
    case CLI_OPTION_IGNORE:
        add_list(p, id, &options->ignored, value);
        break;
    case CLI_OPTION_FAIL_ON:
        add_list(p, id, &options->fail_on, value);
        break;
    case CLI_OPTION_PATH_MAP:
        cli_strings_add(&options->path_maps, value, &p->arena, &p->err);
        if (!strchr(value, '='))
            gfxd_fail(&p->err, GFXD_NO_OFFSET, "--path-map needs OLD=NEW, not '%s'", value);
        break;
    case CLI_OPTION_MAX_CODE:
        options->most_code = parse_size(id, value, &p->err);
        break;
    case CLI_OPTION_LOAD_BASE:
        options->load_base = value;
        break;
    case CLI_OPTION_WAVE_SIZE:
        options->wave_size = strcmp(value, "32") == 0 ? 32 : 64;
        if (options->wave_size == 64 && strcmp(value, "64") != 0)
            gfxd_fail(&p->err, GFXD_NO_OFFSET, "--wave-size takes 32 or 64, not '%s'", value);
        break;
    case CLI_OPTION_JSON:
    case CLI_OPTION_CSV:
    case CLI_OPTION_FORMAT:
        choose_format(p, id == CLI_OPTION_FORMAT ? value : cli_option_table[id].name);
        break;
    case CLI_OPTION_COLOR:
        options->color = parse_color(p, value);
        break;
    default:
        cli_apply_shared_option(options, id, value, &p->err);
        break;
    }
}

static void add_operand(parser *p, const char *word) {
    const cli_command *command = p->command || p->options.inputs.count ? NULL : find_command(word);
    if (command && command->run_raw)
        gfxd_fail(&p->err, GFXD_NO_OFFSET, "'%s' must be the first word, since it has flags of its own",
                  word);
    else if (command)
        p->command = command;
    else if (!p->command && !p->options.inputs.count && strcmp(word, "help") == 0)
        p->given |= UINT64_C(1) << CLI_OPTION_HELP;
    else
        cli_strings_add(&p->options.inputs, word, &p->arena, &p->err);
}

/* The option that getopt_long means by `code`, or CLI_OPTION_COUNT. */
static cli_option_id option_of(int code) {
    unsigned id = 0;
    while (id < CLI_OPTION_COUNT && code != FIRST_LONG + (int)id &&
           !(code && code == cli_option_table[id].letter))
        id++;
    return (cli_option_id)id;
}

static void refuse_option(parser *p, const char *word) {
    const cli_option_id id = option_of(optopt);
    if (id != CLI_OPTION_COUNT)
        gfxd_fail(&p->err, GFXD_NO_OFFSET, "--%s %s value", cli_option_table[id].name,
                  cli_option_table[id].value ? "needs a" : "takes no");
    else if (optopt)
        gfxd_fail(&p->err, GFXD_NO_OFFSET, "unknown option '-%c'", optopt);
    else
        gfxd_fail(&p->err, GFXD_NO_OFFSET, "unknown option '%s'", word);
}

static void parse(parser *p, int argc, char **argv) {
    struct option long_options[CLI_OPTION_COUNT + 1] = {{0}};
    char letters[2 * CLI_OPTION_COUNT + 2] = "-"; /* the dash keeps operands in their order */
    for (int id = 0; id < CLI_OPTION_COUNT; id++) {
        const cli_option *option = &cli_option_table[id];
        long_options[id] = (struct option){option->name, option->value != NULL, NULL, FIRST_LONG + id};
        char *end = strchr(letters, '\0');
        end[0] = option->letter;
        end[1] = option->letter && option->value ? ':' : '\0';
    }
    opterr = 0;
    for (int code; (code = getopt_long(argc, argv, letters, long_options, NULL)) != -1;) {
        const cli_option_id id = option_of(code);
        if (code == OPERAND)
            add_operand(p, optarg);
        else if (id >= CLI_OPTION_COUNT)
            refuse_option(p, argv[optind - 1]);
        else
            apply(p, id, optarg ? optarg : "");
    }
    while (optind < argc)
        cli_strings_add(&p->options.inputs, argv[optind++], &p->arena, &p->err);
}

static bool has(const parser *p, cli_option_id id) {
    return p->given >> id & 1;
}

static void validate(parser *p, const cli_command *command) {
    const cli_strings inputs = p->options.inputs;
    if (!p->command && inputs.count > 1 && !strpbrk(inputs.items[0], "/.") &&
        strcmp(inputs.items[0], "-") != 0 && access(inputs.items[0], F_OK) != 0 && errno == ENOENT)
        gfxd_fail(&p->err, GFXD_NO_OFFSET, "'%s' is neither a command nor a file", inputs.items[0]);
    for (unsigned id = 0; id < CLI_OPTION_COUNT; id++)
        if ((p->given & ~command->options) >> id & 1)
            gfxd_fail(&p->err, GFXD_NO_OFFSET, "'%s' does not take --%s", command->name,
                      cli_option_table[id].name);
    if (p->options.format > CLI_CSV && !(command->formats >> p->options.format & 1))
        gfxd_fail(&p->err, GFXD_NO_OFFSET, "'%s' has no format '%s'", command->name,
                  cli_format_names[p->options.format]);
    if (has(p, CLI_OPTION_ASM) &&
        (has(p, CLI_OPTION_JSON) || has(p, CLI_OPTION_CSV) || has(p, CLI_OPTION_KERNEL)))
        gfxd_fail(&p->err, GFXD_NO_OFFSET,
                  "--asm writes a whole code object as text, so it takes no -k, --json or --csv");
    if (!inputs.count)
        gfxd_fail(&p->err, GFXD_NO_OFFSET, "no input: name a file, a directory or -");
    if ((command->options >> CLI_OPTION_OUTPUT & 1) && !p->options.output && !p->options.is_dry_run)
        gfxd_fail(&p->err, GFXD_NO_OFFSET, "'%s' needs %.*s", command->name,
                  (int)(strstr(command->operands, " INPUT") - command->operands), command->operands);
}

static int execute(parser *p) {
    if (has(p, CLI_OPTION_HELP))
        return cli_help(p->command);
    if (has(p, CLI_OPTION_VERSION))
        return cli_version();
    const cli_command *command = p->command ? p->command : cli_command_table;
    validate(p, command);
    if (gfxd_failed(&p->err)) {
        cli_say("%s; see 'gfxdump %s%s--help'", p->err.what, p->command ? command->name : "",
                p->command ? " " : "");
        return CLI_EXIT_TROUBLE;
    }
    p->options.kernels_are_functions = command->kernels_are_functions;
    return command->run(&p->options);
}

int cli_dispatch(int argc, char **argv) {
    const cli_command *stand_in = argc > 0 ? command_of_program(argv[0]) : NULL;
    if (stand_in)
        return stand_in->run_raw(argc, argv);
    stand_in = argc > 1 ? find_command(argv[1]) : NULL;
    if (stand_in && stand_in->run_raw)
        return stand_in->run_raw(argc - 1, argv + 1);
    parser p = {0};
    parse(&p, argc, argv);
    const int status = execute(&p);
    gfxd_arena_free(&p.arena);
    return status;
}
