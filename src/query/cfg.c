#include "query/cfg.h"

#include "listing/listing.h"
#include "query/shared_options.h"

typedef struct {
    unsigned wave_size;
} cfg_options;

typedef struct {
    uint32_t id;
    uint64_t address, size;
    gfxd_text label;
    uint32_t loop, loop_depth;
    const char *exit;
    gfxd_text exit_to;
    bool reachable;
} block_row;

static const gfxd_key block_keys[] = {
    {GFXD_KEY(block_row, id)},        {GFXD_KEY(block_row, address)},
    {GFXD_KEY(block_row, size)},      {GFXD_KEY(block_row, label)},
    {GFXD_KEY(block_row, loop)},      {GFXD_KEY(block_row, loop_depth)},
    {GFXD_KEY(block_row, exit)},      {GFXD_KEY(block_row, exit_to), .flags = GFXD_NULL_IF_EMPTY},
    {GFXD_KEY(block_row, reachable)}, GFXD_END_OF_KEYS,
};

typedef struct {
    gfxd_edge edge;
    const char *kind;
} edge_row;

static const gfxd_key edge_keys[] = {
    {GFXD_KEY_NAMED(edge_row, edge.from, "from")},
    {GFXD_KEY_NAMED(edge_row, edge.to, "to")},
    {GFXD_KEY(edge_row, kind)},
    {GFXD_KEY_NAMED(edge_row, edge.closes_loop, "back")},
    GFXD_END_OF_KEYS,
};

typedef struct {
    uint32_t id;
    gfxd_loop loop;
} loop_row;

static const gfxd_key loop_keys[] = {
    {GFXD_KEY(loop_row, id)},
    {GFXD_KEY_NAMED(loop_row, loop.header, "header")},
    {GFXD_KEY_NAMED(loop_row, loop.parent, "parent")},
    {GFXD_KEY_NAMED(loop_row, loop.depth, "depth")},
    {GFXD_KEY_NAMED(loop_row, loop.is_innermost, "innermost")},
    {GFXD_KEY_NAMED(loop_row, loop.is_irreducible, "irreducible")},
    GFXD_END_OF_KEYS,
};

typedef struct {
    uint32_t block;
    uint64_t address;
    gfxd_location callee;
} call_row;

static const gfxd_key call_keys[] = {
    {GFXD_KEY(call_row, block)},
    {GFXD_KEY(call_row, address)},
    {GFXD_KEY_NAMED(call_row, callee.name, "callee"), .flags = GFXD_NULL_IF_EMPTY},
    {GFXD_KEY_NAMED(call_row, callee.address, "callee_address")},
    GFXD_END_OF_KEYS,
};

static const gfxd_key keys[] = {
    {GFXD_KEY_INLINE(gfxd_cfg_row, origin, gfxd_origin_keys)},
    {GFXD_KEY(gfxd_cfg_row, name)},
    {GFXD_KEY_AS(gfxd_cfg_row, name, "demangled", GFXD_KIND_DEMANGLED)},
    {GFXD_KEY(gfxd_cfg_row, kind)},
    {GFXD_KEY(gfxd_cfg_row, address)},
    {GFXD_KEY_LIST(gfxd_cfg_row, blocks, "blocks", GFXD_OBJECTS(block_keys))},
    {GFXD_KEY_LIST(gfxd_cfg_row, edges, "edges", GFXD_OBJECTS(edge_keys))},
    {GFXD_KEY_LIST(gfxd_cfg_row, loops, "loops", GFXD_OBJECTS(loop_keys))},
    {GFXD_KEY_LIST(gfxd_cfg_row, calls, "calls", GFXD_OBJECTS(call_keys))},
    GFXD_END_OF_KEYS,
};

static const gfxd_table table = {"functions", keys};

static gfxd_location locate(const gfxd_function *f, uint32_t index) {
    const gfxd_reference reference = gfxd_reference_of(f, index);
    if (reference.kind == GFXD_REFERS_TO_NOTHING)
        return (gfxd_location){.address = GFXD_UNKNOWN};
    return gfxd_locate(f->relocs, f->region->symbol->section, reference.to);
}

static void each_block(const void *function, gfxd_item_visitor *visitor) {
    const gfxd_function *f = function;
    for (uint32_t i = 0; i < f->block_count; i++) {
        const gfxd_block *b = &f->blocks[i];
        gfxd_label_room room;
        const block_row row = {i,
                               b->address,
                               b->end - b->address,
                               b->label ? gfxd_label_name(b->label, &room) : (gfxd_text){0},
                               b->loop,
                               gfxd_block_depth(f, i),
                               gfxd_exit_name(b->exit),
                               b->exit == GFXD_EXIT_OUTSIDE ? locate(f, gfxd_last_of(b)).name
                                                            : (gfxd_text){0},
                               b->is_reached};
        gfxd_visit_item(visitor, &row);
    }
}

static void each_edge(const void *function, gfxd_item_visitor *visitor) {
    const gfxd_function *f = function;
    for (uint32_t i = 0; i < f->edge_count; i++)
        gfxd_visit_item(visitor, &(edge_row){f->edges[i], gfxd_edge_name(f, &f->edges[i])});
}

static void each_loop(const void *function, gfxd_item_visitor *visitor) {
    const gfxd_function *f = function;
    for (uint32_t i = 0; i < f->loop_count; i++)
        gfxd_visit_item(visitor, &(loop_row){i, f->loops[i]});
}

static void each_call(const void *function, gfxd_item_visitor *visitor) {
    const gfxd_function *f = function;
    for (uint32_t i = 0; i < f->count; i++)
        if (f->insns[i].category == GFXD_CLASS_CALL)
            gfxd_visit_item(visitor, &(call_row){gfxd_block_of(f, i), gfxd_address_of(f, i), locate(f, i)});
}

static void yield_function(const gfxd_code_piece *piece, gfxd_out *out) {
    const gfxd_region *region = piece->region;
    const gfxd_cfg_row row = {gfxd_origin_of(piece->code->run, piece->code->image),
                              piece,
                              region->symbol->name,
                              gfxd_region_kind(region),
                              region->symbol->value + region->header_size,
                              {each_block, piece->function},
                              {each_edge, piece->function},
                              {each_loop, piece->function},
                              {each_call, piece->function}};
    gfxd_yield(piece->code->run, &row, out);
}

static void answer(gfxd_run *run) {
    const cfg_options *options = run->options;
    gfxd_rows_begin(run, &table, 0);
    gfxd_walk_code(run,
                   &(gfxd_code_visitor){GFXD_LOOPS, .wave_size = options->wave_size, .list = yield_function});
    gfxd_rows_end(run);
    gfxd_rows_finish(run);
    gfxd_run_say_if_not_found(run, "instructions");
}

static const gfxd_option option_table[] = {GFXD_WAVE_SIZE_OPTION(cfg_options, wave_size), {0}};

const gfxd_query_type gfxd_cfg_query = {
    "cfg",
    "the control-flow graph of each function, as Graphviz dot or JSON",
    option_table,
    sizeof(cfg_options),
    .tables = {&table},
    .answer = answer,
    .selects_functions = true,
    .details =
        "Here -k selects among all functions. Loops are shaded by their depth, and a jump that cannot\n"
        "be followed is red.\n",
    .examples = "  gfxdump cfg -k gemm kernel.co | dot -Tsvg > gemm.svg\n"
                "  gfxdump cfg --json kernel.co | jq '.functions[].loops'\n",
};
