/* `cfg` for programs: a row for each function, with its blocks, edges, loops and calls. */
#include "cli/cfg/cfg.h"
#include "cli/origin.h"
#include "kernel/demangle.h"

enum { NAME = CLI_ORIGIN_COUNT, DEMANGLED, KIND, ADDRESS, BLOCKS, EDGES, LOOPS, CALLS, COLUMN_COUNT };

static const cli_column function_columns[COLUMN_COUNT] = {
    CLI_ORIGIN_COLUMNS,  [NAME] = {"name"},       [DEMANGLED] = {"demangled"},
    [KIND] = {"kind"},   [ADDRESS] = {"address"}, [BLOCKS] = {"blocks"},
    [EDGES] = {"edges"}, [LOOPS] = {"loops"},     [CALLS] = {"calls"},
};

static cli_cell index_cell(uint32_t index) {
    return cli_number(index == GFXD_NO_INDEX ? GFXD_UNKNOWN : index);
}

static void write_item(gfxd_out *out, size_t position, const cli_column *columns, size_t count,
                       const cli_cell *cells) {
    gfxd_out_string(out, position ? ", " : "");
    cli_write_object(out, columns, count, cells);
}

static gfxd_location locate(const gfxd_function *f, const gfxd_reference *reference) {
    if (reference->kind == GFXD_REFERS_TO_NOTHING)
        return (gfxd_location){.address = GFXD_UNKNOWN};
    return gfxd_locate(f->links, f->region->symbol->section, reference->to);
}

static cli_cell name_cell(gfxd_location location) {
    return location.name.size ? cli_text(location.name) : cli_string(NULL);
}

static void write_blocks(gfxd_out *out, const void *tree) {
    static const cli_column columns[] = {{"id"},         {"address"}, {"size"},    {"label"},    {"loop"},
                                         {"loop_depth"}, {"exit"},    {"exit_to"}, {"reachable"}};
    const gfxd_flow *flow = tree;
    gfxd_out_char(out, '[');
    for (uint32_t i = 0; i < flow->block_count; i++) {
        const gfxd_block *b = &flow->blocks[i];
        cli_label_room room;
        const cli_cell cells[GFXD_COUNT(columns)] = {
            cli_number(i),
            cli_number(b->address),
            cli_number(b->end - b->address),
            b->label ? cli_text(cli_label_name(b->label, &room)) : cli_string(NULL),
            index_cell(b->loop),
            cli_number(gfxd_block_depth(flow, i)),
            cli_string(cli_exit_name(b->exit)),
            b->exit == GFXD_EXIT_OUTSIDE ? name_cell(locate(flow->function, &b->leaves_by))
                                         : cli_string(NULL),
            cli_bool(b->is_reached)};
        write_item(out, i, columns, GFXD_COUNT(columns), cells);
    }
    gfxd_out_char(out, ']');
}

static void write_edges(gfxd_out *out, const void *tree) {
    static const cli_column columns[] = {{"from"}, {"to"}, {"kind"}, {"back"}};
    const gfxd_flow *flow = tree;
    size_t count = 0;
    gfxd_out_char(out, '[');
    for (uint32_t i = 0; i < flow->block_count; i++) {
        const gfxd_block *b = &flow->blocks[i];
        for (unsigned k = 0; k < GFXD_EDGE_COUNT; k++) {
            if (b->to[k] == GFXD_NO_INDEX)
                continue;
            const cli_cell cells[GFXD_COUNT(columns)] = {
                cli_number(i), cli_number(b->to[k]),
                cli_string(cli_exit_name(k == GFXD_EDGE_NEXT ? GFXD_EXIT_FALL_THROUGH : b->exit)),
                cli_bool(gfxd_edge_repeats(flow, i, b->to[k]))};
            write_item(out, count++, columns, GFXD_COUNT(columns), cells);
        }
    }
    gfxd_out_char(out, ']');
}

static void write_loops(gfxd_out *out, const void *tree) {
    static const cli_column columns[] = {{"id"},    {"header"},    {"parent"},
                                         {"depth"}, {"innermost"}, {"irreducible"}};
    const gfxd_flow *flow = tree;
    gfxd_out_char(out, '[');
    for (uint32_t i = 0; i < flow->loop_count; i++) {
        const gfxd_loop *loop = &flow->loops[i];
        const cli_cell cells[GFXD_COUNT(columns)] = {
            cli_number(i),           cli_number(loop->header),     index_cell(loop->parent),
            cli_number(loop->depth), cli_bool(loop->is_innermost), cli_bool(loop->is_irreducible)};
        write_item(out, i, columns, GFXD_COUNT(columns), cells);
    }
    gfxd_out_char(out, ']');
}

static void write_calls(gfxd_out *out, const void *tree) {
    static const cli_column columns[] = {{"block"}, {"address"}, {"callee"}, {"callee_address"}};
    const gfxd_flow *flow = tree;
    size_t count = 0;
    gfxd_step step;
    gfxd_instruction instruction;
    gfxd_out_char(out, '[');
    for (gfxd_flow_steps steps = gfxd_flow_steps_start(flow); gfxd_flow_steps_next(&steps, &step);) {
        if (!(step.line.is.flags & GFXD_LINE_TRANSFERS) ||
            !gfxd_step_decode(flow->function, &step, &instruction) ||
            instruction.opcode->category != GFXD_CLASS_CALL)
            continue;
        const gfxd_location callee = locate(flow->function, &step.reference);
        const cli_cell cells[GFXD_COUNT(columns)] = {cli_number(steps.block), cli_number(step.address),
                                                     name_cell(callee), cli_number(callee.address)};
        write_item(out, count++, columns, GFXD_COUNT(columns), cells);
    }
    gfxd_out_char(out, ']');
}

static void write_function(const cli_code_piece *piece, gfxd_out *out) {
    const gfxd_region *region = piece->region;
    gfxd_function function;
    gfxd_flow flow;
    if (!cli_disasm_analyse(piece, &function) ||
        !gfxd_flow_build(&flow, &function, piece->scratch, piece->err))
        return;
    char buffer[GFXD_DEMANGLED_MAX];
    cli_cell cells[COLUMN_COUNT] = {
        [NAME] = cli_text(region->symbol->name),
        [DEMANGLED] = cli_text(gfxd_demangle(region->symbol->name, buffer)),
        [KIND] = cli_string(cli_disasm_kind(region)),
        [ADDRESS] = cli_number(region->symbol->value + region->header_size),
        [BLOCKS] = cli_tree(write_blocks, &flow),
        [EDGES] = cli_tree(write_edges, &flow),
        [LOOPS] = cli_tree(write_loops, &flow),
        [CALLS] = cli_tree(write_calls, &flow),
    };
    cli_origin_fill(piece->code->run, piece->code->image, cells);
    cli_table_row(piece->code->context, out, cells);
}

void cli_cfg_as_rows(cli_code_view *view, cli_table *table, cli_run *run) {
    cli_table_init(table, run, (cli_layout){"functions", function_columns, COLUMN_COUNT});
    view->context = table;
    view->list = write_function;
}
