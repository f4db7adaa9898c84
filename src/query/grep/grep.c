/* `grep`: the instructions whose text matches a pattern. */
#include "run/code_walk.h"
#include "cli/commands.h"
#include "cli/grep/pattern.h"
#include "cli/origin.h"
#include "kernel/demangle.h"
#include "listing/search.h"

#include <stdatomic.h>

enum { KERNEL = CLI_ORIGIN_COUNT, DEMANGLED, IS_KERNEL, SHARED_COUNT };
enum { ADDRESS = SHARED_COUNT, TEXT, HIT_COLUMN_COUNT };
enum { COUNT = SHARED_COUNT, COUNT_COLUMN_COUNT };

#define SHARED_COLUMNS                                                                                       \
    CLI_ORIGIN_COLUMNS, [KERNEL] = {"kernel"}, [DEMANGLED] = {"demangled", "FUNCTION", CLI_NAME},            \
                        [IS_KERNEL] = {"is_kernel"}

static const cli_column hit_columns[HIT_COLUMN_COUNT] = {SHARED_COLUMNS, [ADDRESS] = {"address"},
                                                         [TEXT] = {"text"}};
static const cli_column count_columns[COUNT_COLUMN_COUNT] = {SHARED_COLUMNS,
                                                             [COUNT] = {"count", "HITS", CLI_COUNT, 6}};

typedef struct {
    cli_table table;
    atomic_bool *has_hit;
    gfxd_search *searches; /* one for each thread */
} search;

typedef struct {
    const search *s;
    const cli_code_piece *piece;
    gfxd_out *out;
    uint64_t hits;
    cli_cell cells[HIT_COLUMN_COUNT];
    char name[GFXD_DEMANGLED_MAX];
} function_search;

static bool shows_each_hit(const cli_options *options) {
    return !options->counts_hits && !options->lists_hits;
}

static void begin_function(function_search *f) {
    const cli_code *code = f->piece->code;
    const gfxd_region *region = f->piece->region;
    cli_origin_fill(code->run, code->image, f->cells);
    f->cells[KERNEL] = cli_text(region->symbol->name);
    f->cells[DEMANGLED] = cli_text(gfxd_demangle(region->symbol->name, f->name));
    f->cells[IS_KERNEL] = cli_bool(region->kernel != NULL);
    atomic_store(f->s->has_hit, true);
    if (f->s->table.format != CLI_TEXT || !shows_each_hit(code->run->options))
        return;
    cli_write_place(f->out, code->image);
    gfxd_out_string(f->out, ": ");
    cli_write_colored(code->run, f->out, CLI_BOLD, f->cells[DEMANGLED].text);
    gfxd_out_char(f->out, '\n');
}

static void on_hit(function_search *f, uint32_t index) {
    if (!f->hits++)
        begin_function(f);
    if (!shows_each_hit(f->piece->code->run->options))
        return;
    const uint64_t address = gfxd_address_of(f->piece->function, index);
    const gfxd_line line = gfxd_line_of(f->piece->lines, f->piece->function->insns[index].is);
    const gfxd_text text = {line.text, line.is.length};
    if (f->s->table.format != CLI_TEXT) {
        f->cells[ADDRESS] = cli_number(address);
        f->cells[TEXT] = cli_text(text);
        cli_table_row(&f->s->table, f->out, f->cells);
        return;
    }
    gfxd_out_string(f->out, "  ");
    gfxd_out_hex(f->out, address, 4);
    gfxd_out_string(f->out, "  ");
    gfxd_out_write(f->out, text.data, text.size);
    gfxd_out_char(f->out, '\n');
}

static void search_function(const cli_code_piece *piece, gfxd_out *out) {
    const cli_options *options = piece->code->run->options;
    gfxd_search *own = &((const search *)piece->code->context)->searches[piece->worker];
    if (gfxd_is_data_symbol(piece->region->symbol) || !gfxd_search_function(own, piece->function))
        return;
    function_search f;
    f.s = piece->code->context;
    f.piece = piece;
    f.out = out;
    f.hits = 0;
    for (uint32_t i = 0; (i = gfxd_next_match(own, piece->function, i)) < piece->function->count; i++)
        on_hit(&f, i);
    f.cells[COUNT] = cli_number(f.hits);
    if (f.hits && !shows_each_hit(options))
        cli_table_row(&f.s->table, out, f.cells);
}

static cli_layout layout_for(const cli_options *options) {
    static const int counted[] = {CLI_FILE_AT, CLI_TARGET_AT, COUNT, DEMANGLED, CLI_END};
    static const int listed[] = {CLI_FILE_AT, CLI_TARGET_AT, DEMANGLED, CLI_END};
    if (options->counts_hits)
        return (cli_layout){"functions", count_columns, COUNT_COLUMN_COUNT, counted};
    return options->lists_hits ? (cli_layout){"functions", count_columns, SHARED_COUNT, listed}
                               : (cli_layout){"matches", hit_columns, HIT_COLUMN_COUNT, NULL};
}

static int run_search(const cli_options *options, cli_pattern *pattern, const char *text) {
    cli_run *run = cli_run_start(options);
    if (!run)
        return CLI_EXIT_TROUBLE;
    atomic_bool has_hit = false;
    gfxd_search searches[GFXD_MAX_THREADS];
    for (size_t i = 0; i < GFXD_MAX_THREADS; i++)
        searches[i] = (gfxd_search){cli_pattern_search, pattern};
    search s = {.has_hit = &has_hit, searches};
    cli_table_init(&s.table, run, layout_for(options));
    cli_table_begin(&s.table);
    cli_walk_code(run, &(cli_code_view){GFXD_INSTRUCTIONS, &s, .list = search_function});
    cli_table_end(&s.table);
    for (size_t i = 0; i < GFXD_MAX_THREADS; i++)
        gfxd_search_free(&searches[i]);
    const int status = cli_run_end(run);
    if (status != CLI_EXIT_DONE || atomic_load(&has_hit))
        return status;
    cli_say("no instruction matches '%s'", text);
    return CLI_EXIT_NO;
}

int cli_grep(const cli_options *options) {
    gfxd_error err = {0};
    cli_options searched = *options;
    const char *text = *searched.inputs.items++;
    if (!--searched.inputs.count)
        gfxd_fail(&err, GFXD_NO_OFFSET, "'grep' needs a pattern, and then an input");
    cli_pattern *pattern =
        searched.inputs.count ? cli_pattern_compile(text, options->ignores_case, &err) : NULL;
    if (!pattern) {
        cli_say("%s; see 'gfxdump grep --help'", err.what);
        return CLI_EXIT_TROUBLE;
    }
    const int status = run_search(&searched, pattern, text);
    cli_pattern_free(pattern);
    return status;
}
