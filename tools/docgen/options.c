#include "options.h"

#include "compat/about.h"
#include "render/formats.h"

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

static bool is_called(const option *o, const char *value) {
    return o->value && strcmp(o->value, value) == 0;
}

typedef struct {
    gfxd_out *out;
    const cli_command *command;
    option_visitor *visit;
} offering;

static void offer(const offering *to, option o, word_list *list) {
    if (is_called(&o, "ID") || is_called(&o, "PROCESSOR"))
        add_processors(list);
    o.words = list->text;
    o.kind = list->size              ? VALUE_WORD
             : is_called(&o, "DIR")  ? VALUE_FOLDER
             : is_called(&o, "FILE") ? VALUE_FILE
             : o.value               ? VALUE_FREE
                                     : VALUE_NONE;
    to->visit(to->out, to->command, &o);
}

static void offer_own(void *context, const gfxd_option *own) {
    const offering *to = context;
    const gfxd_query_type *query = to->command->query;
    const bool is_format = own == gfxd_option_find(cli_style_options, "format");
    word_list list = {""};
    for (size_t i = 0; own->choice && own->choice(i); i++)
        add(&list, own->choice(i));
    for (size_t i = 0; is_format && gfxd_format_name(query, i); i++)
        add(&list, gfxd_format_name(query, i));
    const char letter[] = {'-', own->letter, ',', ' ', '\0'};
    char spellings[64];
    (void)snprintf(spellings, sizeof spellings, "%s--%s", own->letter && query ? letter : "", own->name);
    const bool is_common = !query || (!is_format && !gfxd_option_find(query->options, own->name));
    offer(to, (option){spellings, own->value, own->help, .is_common = is_common}, &list);
}

const cli_command *all_commands(void) {
    static cli_command commands[64];
    for (size_t i = 0; i + 1 < GFXD_COUNT(commands); i++)
        commands[i] = cli_command_at(i);
    return commands;
}

void visit_options(gfxd_out *out, const cli_command *command, option_visitor *visit) {
    offering to = {out, command, visit};
    const compat_stand_in *tool = command->tool;
    if (!tool) {
        cli_each_option(command->query, offer_own, &to);
        return;
    }
    for (const compat_flag *flag = tool->flags; flag < tool->flags + tool->count; flag++)
        offer(&to, (option){flag->spellings, flag->value, flag->help}, &(word_list){""});
    for (const gfxd_option *own = gfxd_reading_options; own->name; own++)
        offer_own(&to, own);
    for (const gfxd_option *own = compat_about_options; own->name; own++)
        offer_own(&to, own);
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
    for (const cli_command *command = all_commands(); command->name; command++)
        gfxd_out_format(out, "%s%s", command == all_commands() ? "" : separator, command->name);
}
