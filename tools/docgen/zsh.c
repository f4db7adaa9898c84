#include "base/text.h"
#include "options.h"
#include "writers.h"

static void write_action(gfxd_out *out, const option *o) {
    static const char *const actions[] = {[VALUE_FREE] = " ",
                                          [VALUE_FILE] = "_files",
                                          [VALUE_FOLDER] = "_files -/",
                                          [VALUE_WORD] = "_gfxdump_words "};
    gfxd_out_char(out, ':');
    write_in_quotes(out, o->value, "\\:");
    gfxd_out_format(out, ":%s", actions[o->kind]);
    gfxd_out_string(out, o->words);
}

static void write_option(gfxd_out *out, const cli_command *command, const option *o) {
    (void)command;
    for (const char *rest = o->spellings; *rest;) {
        const gfxd_text spelling = next_spelling(&rest);
        const char *joined = gfxd_text_ends(spelling, "=") ? "-" : spelling.data[1] == '-' ? "=" : "+";
        gfxd_out_format(out, "        '*%.*s%s[", (int)spelling.size, spelling.data, o->value ? joined : "");
        write_in_quotes(out, o->help, "\\[]:");
        gfxd_out_char(out, ']');
        if (o->value)
            write_action(out, o);
        gfxd_out_string(out, "'\n");
    }
}

static const char start[] = "#compdef gfxdump\n"
                            "_gfxdump_words() {\n"
                            "    compset -P '*,'\n"
                            "    compadd \"$@\"\n"
                            "}\n"
                            "local command word\n"
                            "local -a specs known=(\n";

static const char middle[] = ")\n"
                             "for word in ${words[2,CURRENT-1]}; do\n"
                             "    [[ -z $command ]] && (( ${known[(I)${(b)word}:*]} )) && command=$word\n"
                             "done\n"
                             "case ${command:-${known[1]%%:*}} in\n";

static const char end[] =
    "esac\n"
    "if [[ -n $command ]]; then\n"
    "    _arguments -s -S : $specs '*:input:_files'\n"
    "else\n"
    "    _arguments -s -S : $specs '*:command or input:{_describe command known; _files}'\n"
    "fi\n";

void write_zsh(gfxd_out *out) {
    gfxd_out_string(out, start);
    for (const cli_command *command = all_commands(); command->name; command++) {
        gfxd_out_format(out, "    '%s:", command->name);
        write_in_quotes(out, command->summary, "\\");
        gfxd_out_string(out, "'\n");
    }
    gfxd_out_string(out, middle);
    for (const cli_command *command = all_commands(); command->name; command++) {
        gfxd_out_format(out, "%s)\n    specs=(\n", command->name);
        visit_options(out, command, write_option);
        gfxd_out_string(out, "    ) ;;\n");
    }
    gfxd_out_string(out, end);
}
