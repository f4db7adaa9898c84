#include "options.h"

#include "analysis/measures.h"
#include "analysis/rules.h"
#include "cli/compat/flags.h"
#include "cli/kernels/row.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct {
    char text[GFXD_OUT_RESERVE_MAX];
    size_t size;
} word_list;

static void add(word_list *list, const char *word) {
    const size_t room = sizeof list->text - list->size;
    const size_t size = (size_t)snprintf(list->text + list->size, room, "%s%s", list->size ? " " : "", word);
    if (size >= room) {
        (void)fputs("docgen: a list of words has outgrown its buffer\n", stderr);
        exit(EXIT_FAILURE);
    }
    list->size += size;
}

static void add_processors(word_list *list) {
    for (unsigned id = 0; id <= UINT8_MAX; id++) {
        const gfxd_processor *processor = gfxd_processor_by_id(id);
        if (processor && processor->family != GFXD_R600)
            add(list, processor->name);
    }
}

static void add_choices(word_list *list, const cli_command *command, cli_option_id id) {
    if (id == CLI_OPTION_FAIL_ON) {
        gfxd_measure_set gates = (1U << GFXD_MEASURE_COUNT) - 1;
        for (const char *gate; (gate = gfxd_next_gate(&gates));)
            add(list, gate);
    } else if (id == CLI_OPTION_SORT) {
        for (size_t i = 0; cli_kernel_order_name(i); i++)
            add(list, cli_kernel_order_name(i));
    } else if (id == CLI_OPTION_IGNORE) {
        for (size_t i = 0; i < GFXD_RULE_COUNT; i++)
            add(list, gfxd_rules[i].name);
    } else if (id == CLI_OPTION_COLOR) {
        for (size_t i = 0; i < CLI_COLOR_COUNT; i++)
            add(list, cli_color_names[i]);
    } else if (id == CLI_OPTION_FORMAT) {
        for (size_t i = 0; i < CLI_FORMAT_COUNT; i++)
            if (i <= CLI_CSV || command->formats >> i & 1)
                add(list, cli_format_names[i]);
    } else if (id == CLI_OPTION_WAVE_SIZE) {
        add(list, "32 64");
    }
}

static bool is_called(const option *o, const char *value) {
    return o->value && strcmp(o->value, value) == 0;
}

/* `id` is CLI_OPTION_COUNT for another tool's flag. */
static void offer(gfxd_out *out, const cli_command *command, option o, cli_option_id id,
                  option_visitor *visit) {
    word_list list = {""};
    add_choices(&list, command, id);
    if (is_called(&o, "ID") || is_called(&o, "PROCESSOR"))
        add_processors(&list);
    const bool is_folder =
        is_called(&o, "DIR") || (id == CLI_OPTION_OUTPUT && strstr(cli_operands_of(command), "-o DIR"));
    o.words = list.text;
    o.kind = list.size                 ? VALUE_WORD
             : is_folder               ? VALUE_FOLDER
             : id == CLI_OPTION_OUTPUT ? VALUE_FILE
             : o.value                 ? VALUE_FREE
                                       : VALUE_NONE;
    visit(out, command, &o);
}

void visit_options(gfxd_out *out, const cli_command *command, option_visitor *visit) {
    const cli_stand_in *tool = command->tool;
    for (size_t i = 0; tool && i < tool->count; i++) {
        const cli_flag *flag = &tool->flags[i];
        offer(out, command, (option){flag->spellings, flag->value, flag->help}, CLI_OPTION_COUNT, visit);
    }
    const uint64_t taken = tool ? cli_stand_in_options : command->options;
    const uint64_t common = tool ? cli_stand_in_options : cli_command_table[0].options;
    for (cli_option_id id = 0; id < CLI_OPTION_COUNT; id++) {
        const cli_option *own = &cli_option_table[id];
        const char letter[] = {'-', own->letter, ',', ' ', '\0'};
        char spellings[64];
        (void)snprintf(spellings, sizeof spellings, "%s--%s", own->letter && !tool ? letter : "", own->name);
        if (taken >> id & 1)
            offer(out, command, (option){spellings, own->value, own->help, .is_common = common >> id & 1}, id,
                  visit);
    }
}

gfxd_text next_spelling(const char **spellings) {
    const gfxd_text first = {*spellings, strcspn(*spellings, ",")};
    *spellings += first.size + strspn(first.data + first.size, ", ");
    return first;
}

static void write_character(gfxd_out *out, char c, const char *special) {
    if (strchr(special, c))
        gfxd_out_char(out, '\\');
    gfxd_out_char(out, c);
}

void write_escaped(gfxd_out *out, const char *text, const char *special) {
    for (; *text; text++)
        write_character(out, *text, special);
}

void write_in_quotes(gfxd_out *out, const char *text, const char *special) {
    for (; *text; text++)
        if (*text == '\'')
            gfxd_out_string(out, "'\\''");
        else
            write_character(out, *text, special);
}

void write_command_names(gfxd_out *out, const char *separator) {
    for (const cli_command *command = cli_command_table; command->name; command++)
        gfxd_out_format(out, "%s%s", command == cli_command_table ? "" : separator, command->name);
}
