#include "cli/disasm/disasm.h"

#include "base/escape.h"
#include "base/number.h"
#include "cli/commands.h"
#include "kernel/demangle.h"

#include <inttypes.h>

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

const char *cli_exit_name(gfxd_exit exit) {
    static const char *const names[] = {GFXD_EXITS(GFXD_AS_WORD)};
    return names[exit];
}

const char *cli_reference_verb(gfxd_reference_kind kind) {
    static const char *const verbs[] = {[GFXD_REFERS_BY_ADDRESS] = "= ",
                                        [GFXD_REFERS_BY_CALL] = "calls ",
                                        [GFXD_REFERS_BY_JUMP] = "jumps to ",
                                        [GFXD_REFERS_BY_RELOCATION] = "relocated against "};
    return verbs[kind];
}

void cli_write_referent(gfxd_out *out, const gfxd_function *function, gfxd_pointer to) {
    char buffer[GFXD_DEMANGLED_MAX];
    const gfxd_location location = gfxd_locate(function->links, function->region->symbol->section, to);
    const bool is_before = location.offset >> 63;
    gfxd_out_string(out, location.is_got_entry ? "GOT entry of " : "");
    gfxd_out_printable(out, gfxd_demangle(location.name, buffer));
    if (!location.name.size)
        gfxd_out_format(out, "0x%" PRIx64, to.value);
    else if (location.offset)
        gfxd_out_format(out, "%c0x%" PRIx64, is_before ? '-' : '+',
                        is_before ? 0 - location.offset : location.offset);
}

void cli_write_loop_mark(gfxd_out *out, const gfxd_flow *flow, uint32_t block) {
    const gfxd_loop *loop = &flow->loops[flow->blocks[block].loop];
    const gfxd_block *header = &flow->blocks[loop->header];
    cli_label_room room;
    gfxd_out_string(out, loop->header == block ? "loop " : "in loop ");
    if (header->label)
        gfxd_out_printable(out, cli_label_name(header->label, &room));
    else
        gfxd_out_format(out, "at %" PRIx64, header->address);
    gfxd_out_string(out, ", depth ");
    gfxd_out_decimal(out, loop->depth);
    if (loop->is_irreducible && loop->header == block)
        gfxd_out_string(out, ", with other entries");
}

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
    cli_code_view view = {{.whole_functions = true, .wave_size = options->wave_size}, .needs_links = true};
    view.sources = needs_sources ? cli_sources_create(run) : NULL;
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
    cli_sources_destroy(view.sources);
    cli_run_say_if_not_found(run, "instructions");
    return cli_run_end(run);
}
