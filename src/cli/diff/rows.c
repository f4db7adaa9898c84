/* `diff` for programs. */
#include "cli/diff/wording.h"
#include "cli/kernels/row.h"
#include "kernel/demangle.h"

enum { TARGET, NAME, DEMANGLED, STATUS, VERDICT, WORSE, FAILS, OLD, NEW, CODE, COLUMN_COUNT };

static const cli_column columns[COLUMN_COUNT] = {
    [TARGET] = {"target"},   [NAME] = {"name"},      [DEMANGLED] = {"demangled"}, [STATUS] = {"status"},
    [VERDICT] = {"verdict"}, [WORSE] = {"worse_in"}, [FAILS] = {"fails_on"},      [OLD] = {"old"},
    [NEW] = {"new"},         [CODE] = {"code"},
};

static void write_gates(gfxd_out *out, const void *tree) {
    gfxd_measure_set set = *(const gfxd_measure_set *)tree;
    const char *comma = "";
    gfxd_out_char(out, '[');
    for (const char *gate; (gate = gfxd_next_gate(&set)); comma = ", ")
        gfxd_out_format(out, "%s\"%s\"", comma, gate);
    gfxd_out_char(out, ']');
}

/* The lines are printable already. */
static bool escape_lines(void *context, const char *data, size_t size) {
    for (const char *c = data; c < data + size; c++) {
        if (*c == '\n' || *c == '"' || *c == '\\')
            gfxd_out_char(context, '\\');
        gfxd_out_write(context, *c == '\n' ? "n" : c, 1);
    }
    return true;
}

typedef struct {
    cli_diff_state *diff;
    const gfxd_change *change;
} changed_code;

static void write_code(gfxd_out *out, const void *tree) {
    const changed_code *code = tree;
    char buffer[GFXD_OUT_RESERVE_MAX];
    gfxd_out string = gfxd_out_make(buffer, sizeof buffer, escape_lines, out);
    gfxd_out_char(out, '"');
    cli_diff_write_code(code->diff, code->change, &string);
    gfxd_out_flush(&string);
    gfxd_out_char(out, '"');
}

static void write_row(cli_diff_state *diff, const cli_table *table, const gfxd_change *change,
                      gfxd_out *out) {
    char buffer[GFXD_DEMANGLED_MAX];
    const gfxd_text name = gfxd_pair_latest(&change->pair)->name->text;
    const changed_code code = {diff, change};
    cli_cell cells[COLUMN_COUNT] = {
        [TARGET] = cli_string(change->target->id),
        [NAME] = cli_text(name),
        [DEMANGLED] = cli_text(gfxd_demangle(name, buffer)),
        [STATUS] = cli_string(cli_verdicts[change->verdict].status),
        [VERDICT] = cli_string(cli_verdicts[change->verdict].word),
        [WORSE] = cli_tree(write_gates, &change->worse),
        [FAILS] = cli_tree(write_gates, &change->tripped),
        [CODE] = change->code_differs ? cli_tree(write_code, &code) : cli_string(NULL),
    };
    for (size_t i = 0; i < GFXD_SIDES; i++)
        if (change->pair.of[i])
            cells[OLD + i] = cli_tree(cli_kernel_record_json, change->pair.of[i]);
    cli_table_row(table, out, cells);
}

static void write_totals(const gfxd_comparison *c, gfxd_out *out) {
    for (size_t i = 0; i < GFXD_VERDICT_COUNT; i++)
        gfxd_out_format(out, "%s\"%s\": %zu", i ? ", " : "{", cli_verdicts[i].word, c->verdicts[i]);
    gfxd_out_format(out, ", \"failing\": %zu}", c->tripped_count);
}

void cli_diff_as_rows(cli_diff_state *diff) {
    const gfxd_comparison *c = &diff->comparison;
    cli_table table;
    cli_table_init(&table, diff->run,
                   (cli_layout){"changes", columns, diff->options->shows_code ? COLUMN_COUNT : CODE});
    cli_table_begin(&table);
    gfxd_out *out = cli_run_out(diff->run);
    for (size_t i = 0; i < c->change_count && !out->failed; i++)
        write_row(diff, &table, &c->changes[i], out);
    if (table.format != CLI_JSON)
        return;
    cli_run_rows_end(diff->run);
    gfxd_out_string(out, ", \"totals\": ");
    write_totals(c, out);
    diff->run->troubled |= gfxd_failed(&diff->err); /* in writing the code */
    cli_run_json_close(diff->run);
}
