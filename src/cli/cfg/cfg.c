#include "cli/cfg/cfg.h"

#include "cli/commands.h"

int cli_cfg(const cli_options *options) {
    cli_run *run = cli_run_start(options);
    if (!run)
        return CLI_EXIT_TROUBLE;
    cli_code_view view = {.level = GFXD_LOOPS, .list = cli_cfg_write_dot};
    if (options->format == CLI_TEXT) {
        cli_walk_code(run, &view);
    } else {
        cli_table table;
        cli_cfg_as_rows(&view, &table, run);
        cli_table_begin(&table);
        cli_walk_code(run, &view);
        cli_table_end(&table);
    }
    cli_run_say_if_not_found(run, "instructions");
    return cli_run_end(run);
}
