#include "cli/disasm.h"

#include "base/number.h"
#include "cli/commands.h"

bool cli_disasm_analyse(const cli_code_piece *piece, gfxd_function *function) {
    *function = (gfxd_function){piece->region, &piece->code->links, piece->lines, piece->bytes};
    return gfxd_function_analyse(function, piece->scratch, piece->err);
}

const char *cli_disasm_kind(const gfxd_region *region) {
    if (region->kernel)
        return "kernel";
    if (gfxd_is_data_symbol(region->symbol))
        return "data";
    return region->symbol->type == GFXD_STT_FUNC ? "function" : "code";
}

gfxd_text cli_label_name(const gfxd_label *label, cli_label_room *room) {
    if (label->symbol)
        return label->symbol->name;
    const char *end = gfxd_put_decimal(stpcpy(room->text, ".L"), label->number);
    return (gfxd_text){room->text, (size_t)(end - room->text)};
}

int cli_disasm(const cli_options *options) {
    if (options->as_assembly)
        return cli_disasm_as_assembly(options);
    cli_run *run = cli_run_start(options);
    if (!run)
        return CLI_EXIT_TROUBLE;
    cli_code_view view = {{.whole_functions = true, .wave_size = options->wave_size}, .needs_links = true};
    if (options->format == CLI_TEXT) {
        cli_disasm_as_text(&view);
        cli_walk_code(run, &view);
    } else {
        cli_table table;
        cli_disasm_as_rows(&view, &table, run);
        cli_table_begin(&table);
        cli_walk_code(run, &view);
        cli_table_end(&table);
    }
    cli_run_say_if_not_found(run, "instructions");
    return cli_run_end(run);
}
