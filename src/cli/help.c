#include "cli/command_line.h"
#include "cli/console.h"

#include <gfxdump/gfxdump.h>
#include <stdio.h>

static void write_options(gfxd_out *out, uint64_t taken) {
    gfxd_out_string(out, "\nOptions:\n");
    for (unsigned id = 0; id < CLI_OPTION_COUNT; id++) {
        const cli_option *option = &cli_option_table[id];
        if (!(taken >> id & 1))
            continue;
        char spelling[40];
        (void)snprintf(spelling, sizeof spelling, "--%s %s", option->name,
                       option->value ? option->value : "");
        const char letter[] = {'-', option->letter, ',', '\0'};
        gfxd_out_format(out, "  %3s %-18s %s\n", option->letter ? letter : "", spelling, option->help);
    }
}

static void write_overview(gfxd_out *out) {
    gfxd_out_format(out, "Usage: gfxdump %s\n\n%s\n%s\nCommands:\n", cli_overview.usage, cli_overview.about,
                    cli_overview.inputs);
    for (const cli_command *command = cli_command_table; command->name; command++)
        gfxd_out_format(out, "  %-16s %s\n", command->name, command->summary);
    write_options(out, cli_command_table[0].options);
    gfxd_out_format(out,
                    "\nExamples:\n%s\n'gfxdump COMMAND --help' gives a command's own options and examples.\n"
                    "Exit codes: %s",
                    cli_overview.examples, cli_overview.exit_codes);
}

static void write_command(gfxd_out *out, const cli_command *command) {
    gfxd_out_format(out, "Usage: gfxdump %s [OPTIONS] %s\n\n%s: %s.\n%s\n%s", command->name,
                    cli_operands_of(command), command->name, command->summary, command->details,
                    cli_overview.inputs);
    write_options(out, command->options);
    if (command->write_more_help)
        command->write_more_help(out);
    gfxd_out_format(out, "\nExamples:\n%s", command->examples);
}

int cli_help(const cli_command *command) {
    cli_console console;
    cli_console_open(&console, CLI_COLOR_NEVER);
    if (command)
        write_command(&console.out, command);
    else
        write_overview(&console.out);
    return cli_console_close(&console) ? CLI_EXIT_DONE : CLI_EXIT_TROUBLE;
}

int cli_version(void) {
    cli_console console;
    cli_console_open(&console, CLI_COLOR_NEVER);
    gfxd_out_format(&console.out, "gfxdump %s\n", gfxd_version());
    return cli_console_close(&console) ? CLI_EXIT_DONE : CLI_EXIT_TROUBLE;
}
