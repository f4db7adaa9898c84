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

static gfxd_location locate(const gfxd_function *f, uint32_t index) {
    const gfxd_reference reference = gfxd_reference_of(f, index);
    if (reference.kind == GFXD_REFERS_TO_NOTHING)
        return (gfxd_location){.address = GFXD_UNKNOWN};
    return gfxd_locate(f->relocs, f->region->symbol->section, reference.to);
}

static cli_cell name_cell(gfxd_location location) {
    return location.name.size ? cli_text(location.name) : cli_string(NULL);
}

static void write_blocks(gfxd_out *out, const void *tree) {
    static const cli_column columns[] = {{"id"},         {"address"}, {"size"},    {"label"},    {"loop"},
                                         {"loop_depth"}, {"exit"},    {"exit_to"}, {"reachable"}};
    const gfxd_function *f = tree;
    gfxd_out_char(out, '[');
    for (uint32_t i = 0; i < f->block_count; i++) {
        const gfxd_block *b = &f->blocks[i];
        gfxd_label_room room;
        const cli_cell cells[GFXD_COUNT(columns)] = {
            cli_number(i),
            cli_number(b->address),
            cli_number(b->end - b->address),
            b->label ? cli_text(gfxd_label_name(b->label, &room)) : cli_string(NULL),
            index_cell(b->loop),
            cli_number(gfxd_block_depth(f, i)),
            cli_string(gfxd_exit_name(b->exit)),
            b->exit == GFXD_EXIT_OUTSIDE ? name_cell(locate(f, gfxd_last_of(b))) : cli_string(NULL),
            cli_bool(b->is_reached)};
        write_item(out, i, columns, GFXD_COUNT(columns), cells);
    }
    gfxd_out_char(out, ']');
}

static void write_edges(gfxd_out *out, const void *tree) {
    static const cli_column columns[] = {{"from"}, {"to"}, {"kind"}, {"back"}};
    const gfxd_function *f = tree;
    gfxd_out_char(out, '[');
    for (uint32_t i = 0; i < f->edge_count; i++) {
        const gfxd_edge *edge = &f->edges[i];
        const cli_cell cells[GFXD_COUNT(columns)] = {cli_number(edge->from), cli_number(edge->to),
                                                     cli_string(gfxd_edge_name(f, edge)),
                                                     cli_bool(edge->closes_loop)};
        write_item(out, i, columns, GFXD_COUNT(columns), cells);
    }
    gfxd_out_char(out, ']');
}

static void write_loops(gfxd_out *out, const void *tree) {
    static const cli_column columns[] = {{"id"},    {"header"},    {"parent"},
                                         {"depth"}, {"innermost"}, {"irreducible"}};
    const gfxd_function *f = tree;
    gfxd_out_char(out, '[');
    for (uint32_t i = 0; i < f->loop_count; i++) {
        const gfxd_loop *loop = &f->loops[i];
        const cli_cell cells[GFXD_COUNT(columns)] = {
            cli_number(i),           cli_number(loop->header),     index_cell(loop->parent),
            cli_number(loop->depth), cli_bool(loop->is_innermost), cli_bool(loop->is_irreducible)};
        write_item(out, i, columns, GFXD_COUNT(columns), cells);
    }
    gfxd_out_char(out, ']');
}

static void write_calls(gfxd_out *out, const void *tree) {
    static const cli_column columns[] = {{"block"}, {"address"}, {"callee"}, {"callee_address"}};
    const gfxd_function *f = tree;
    size_t count = 0;
    gfxd_out_char(out, '[');
    for (uint32_t i = 0; i < f->count; i++) {
        if (f->insns[i].category != GFXD_CLASS_CALL)
            continue;
        const gfxd_location callee = locate(f, i);
        const cli_cell cells[GFXD_COUNT(columns)] = {cli_number(gfxd_block_of(f, i)),
                                                     cli_number(gfxd_address_of(f, i)), name_cell(callee),
                                                     cli_number(callee.address)};
        write_item(out, count++, columns, GFXD_COUNT(columns), cells);
    }
    gfxd_out_char(out, ']');
}

static void write_function(const cli_code_piece *piece, gfxd_out *out) {
    const gfxd_region *region = piece->region;

    char buffer[GFXD_DEMANGLED_MAX];
    cli_cell cells[COLUMN_COUNT] = {
        [NAME] = cli_text(region->symbol->name),
        [DEMANGLED] = cli_text(gfxd_demangle(region->symbol->name, buffer)),
        [KIND] = cli_string(gfxd_region_kind(region)),
        [ADDRESS] = cli_number(region->symbol->value + region->header_size),
        [BLOCKS] = cli_tree(write_blocks, piece->function),
        [EDGES] = cli_tree(write_edges, piece->function),
        [LOOPS] = cli_tree(write_loops, piece->function),
        [CALLS] = cli_tree(write_calls, piece->function),
    };
    cli_origin_fill(piece->code->run, piece->code->image, cells);
    cli_table_row(piece->code->context, out, cells);
}

void cli_cfg_as_rows(cli_code_view *view, cli_table *table, cli_run *run) {
    cli_table_init(table, run, (cli_layout){"functions", function_columns, COLUMN_COUNT});
    view->context = table;
    view->list = write_function;
}
