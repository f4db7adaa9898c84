#include "base/text.h"
#include "options.h"
#include "writers.h"

static void write_spellings(gfxd_out *out, const cli_command *command, const option *o) {
    (void)command;
    for (const char *rest = o->spellings; *rest;) {
        const gfxd_text spelling = next_spelling(&rest);
        gfxd_out_format(out, " %.*s", (int)spelling.size, spelling.data);
    }
}

static void write_value(gfxd_out *out, const cli_command *command, const option *o) {
    static const char *const kinds[] = {
        [VALUE_FREE] = "words", [VALUE_WORD] = "words", [VALUE_FILE] = "file", [VALUE_FOLDER] = "directory"};
    (void)command;
    if (o->kind == VALUE_NONE)
        return;
    gfxd_out_string(out, "        ");
    for (const char *rest = o->spellings; *rest;) {
        const gfxd_text spelling = next_spelling(&rest);
        gfxd_out_format(out, "%.*s%s", (int)spelling.size, spelling.data, *rest ? "|" : ")");
    }
    gfxd_out_format(out, " kind=%s words='", kinds[o->kind]);
    gfxd_out_string(out, o->words);
    gfxd_out_string(out, "' ;;\n");
}

static const char start[] = "# Completions of gfxdump for bash. They need no other package.\n"
                            "_gfxdump() {\n"
                            "    local word=$2 previous=$3 command='' options='' kind='' words='' i\n"
                            "    [[ $previous != = ]] || previous=${COMP_WORDS[COMP_CWORD - 2]}\n"
                            "    for ((i = COMP_CWORD - 1; i > 0; i--)); do\n"
                            "        case ${COMP_WORDS[i]} in\n        ";

static const char end[] =
    "    esac\n"
    "    if [[ -z $kind && $word == -* ]]; then\n"
    "        kind=words words=$options\n"
    "    elif [[ -z $kind && -z $command ]]; then\n"
    "        words=$commands\n"
    "    fi\n"
    "    if [[ $kind == words ]]; then\n"
    "        local before=${word%\"${word##*,}\"}\n"
    "        mapfile -t COMPREPLY < <(compgen -P \"$before\" -W \"$words\" -- \"${word##*,}\")\n"
    "        [[ ${COMPREPLY[*]} != *= ]] || compopt -o nospace\n"
    "    else\n"
    "        compopt -o filenames\n"
    "        mapfile -t COMPREPLY < <(compgen -W \"$words\" -A \"${kind:-file}\" -- \"$word\")\n"
    "    fi\n"
    "}\n"
    "complete -F _gfxdump gfxdump\n";

void write_bash(gfxd_out *out) {
    gfxd_out_string(out, start);
    write_command_names(out, "|");
    gfxd_out_string(out, ") command=${COMP_WORDS[i]} ;;\n        esac\n    done\n    local commands='");
    write_command_names(out, " ");
    gfxd_out_format(out, "'\n    case ${command:-%s} in\n", all_commands()->name);
    for (const cli_command *command = all_commands(); command->name; command++) {
        gfxd_out_format(out, "    %s)\n        options='", command->name);
        visit_options(out, command, write_spellings);
        gfxd_out_string(out, "'\n        case $previous in\n");
        visit_options(out, command, write_value);
        gfxd_out_string(out, "        esac ;;\n");
    }
    gfxd_out_string(out, end);
}
