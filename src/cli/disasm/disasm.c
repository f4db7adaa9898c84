#include "cli/disasm/disasm.h"

#include "cli/commands.h"

int cli_disasm(const cli_options *options) {
    const bool needs_sources = options->shows_lines || options->shows_source || options->shows_live;
    if (options->as_assembly && needs_sources) {
        cli_say("--asm cannot be combined with --lines, --source or --live");
        return CLI_EXIT_TROUBLE;
    }
    if (options->as_assembly)
        return cli_disasm_as_assembly(options);
    cli_run *run = cli_run_start(options);
    if (!run)
        return CLI_EXIT_TROUBLE;
    cli_code_view view = {.level = GFXD_LOOPS};
    view.sources = needs_sources ? cli_sources_create(run) : NULL;
    if (options->format == CLI_TEXT) {
        cli_disasm_as_text(&view);
        cli_walk_code(run, &view);
    } else {
        cli_disasm_rows rows;
        cli_disasm_as_rows(&view, &rows, run);
        cli_table_begin(&rows.table);
        cli_walk_code(run, &view);
        cli_table_end(&rows.table);
    }
    cli_sources_destroy(view.sources);
    cli_run_say_if_not_found(run, "instructions");
    return cli_run_end(run);
}
