/* `diff` for people. */
#include "base/escape.h"
#include "cli/abbreviate.h"
#include "cli/diff/wording.h"
#include "kernel/demangle.h"

enum { INDENT = sizeof "different ", NARROWEST_NAME = 32 };

typedef struct {
    gfxd_out *out;
    bool is_in_line;
} painter;

/* Colours each line of a unified diff by its first character. */
static bool paint_lines(void *context, const char *data, size_t size) {
    painter *p = context;
    for (const char *c = data; c < data + size; c++) {
        if (!p->is_in_line)
            gfxd_out_string(p->out, *c == '-' ? CLI_RED : *c == '+' ? CLI_GREEN : *c == '@' ? CLI_CYAN : "");
        p->is_in_line = *c != '\n';
        gfxd_out_string(p->out, p->is_in_line ? "" : CLI_PLAIN);
        gfxd_out_char(p->out, *c);
    }
    return !p->out->failed;
}

static void write_code(cli_diff_state *diff, const gfxd_change *change, gfxd_out *out) {
    for (size_t i = 0; i < GFXD_SIDES; i++) {
        gfxd_out_string(out, i == GFXD_OLD ? "--- " : "+++ ");
        cli_diff_write_place(change->pair.of[i]->unit, out);
        gfxd_out_char(out, '\n');
    }
    char buffer[GFXD_OUT_RESERVE_MAX];
    painter p = {out};
    gfxd_out painted = gfxd_out_make(buffer, sizeof buffer, paint_lines, &p);
    cli_diff_write_code(diff, change, diff->run->console.color ? &painted : out);
    gfxd_out_flush(&painted);
}

/* Returns the column that it ends at. */
static size_t write_lead(const cli_run *run, gfxd_verdict verdict, const gfxd_target_tally *target,
                         gfxd_out *out) {
    const cli_verdict_words *words = &cli_verdicts[verdict];
    cli_write_colored(run, out, words->color, gfxd_text_of(words->word));
    gfxd_out_repeat(out, ' ', INDENT - strlen(words->word));
    cli_write_colored(run, out, CLI_CYAN, cli_diff_target_name(target));
    gfxd_out_string(out, "  ");
    return INDENT + gfxd_printable_width(cli_diff_target_name(target)) + 2;
}

static void write_name(const cli_console *console, const gfxd_record *record, size_t column, gfxd_out *out) {
    char buffer[GFXD_DEMANGLED_MAX];
    const gfxd_text name = gfxd_demangle(record->stable_name->text, buffer);
    if (console->width)
        cli_write_abbreviated(
            out, name, console->width > column + NARROWEST_NAME ? console->width - column : NARROWEST_NAME);
    else
        gfxd_out_printable(out, name);
}

static void write_change(cli_diff_state *diff, const gfxd_change *change, gfxd_out *out) {
    const cli_console *console = &diff->run->console;
    const gfxd_record *record = gfxd_pair_latest(&change->pair), *old = change->pair.of[GFXD_OLD];
    write_name(console, record, write_lead(diff->run, change->verdict, change->target, out), out);
    if (gfxd_pair_is_renamed(&change->pair)) {
        gfxd_out_format(out, "\n%*swas ", INDENT, "");
        write_name(console, old, INDENT + strlen("was "), out);
    }
    if (gfxd_pair_is_retargeted(&change->pair)) {
        gfxd_out_format(out, "\n%*swas for ", INDENT, "");
        gfxd_out_printable(out, gfxd_text_of(old->unit->target));
    }
    if (cli_diff_needs_configuration(change)) {
        gfxd_out_format(out, "\n%*s", INDENT, "");
        cli_diff_write_configuration(change, out);
    }
    if (cli_diff_needs_place(diff, change)) {
        gfxd_out_format(out, "\n%*sin ", INDENT, "");
        cli_diff_write_place(record->unit, out);
    }
    gfxd_out_format(out, "\n%*s", INDENT, "");
    cli_diff_write_figures(
        change, (cli_diff_style){console->color ? CLI_YELLOW : "", console->color ? CLI_PLAIN : "", "->"},
        out);
    if (change->tripped) {
        gfxd_out_format(out, "\n%*sfails on ", INDENT, "");
        cli_diff_write_gates(change->tripped, out);
    }
    gfxd_out_char(out, '\n');
    if (change->code_differs)
        write_code(diff, change, out);
}

static void write_total(const char *const cells[CLI_TOTAL_CELLS], gfxd_out *out) {
    gfxd_out_format(out, "%-13s %13s %13s", cells[0], cells[1], cells[2]);
    if (*cells[3])
        gfxd_out_format(out, " %7s %7s", cells[3], cells[4]);
    gfxd_out_char(out, '\n');
}

static void write_totals(const cli_diff_state *diff, gfxd_out *out) {
    bool any = false;
    for (gfxd_measure_id id = 0; id < GFXD_MEASURE_COUNT; id++) {
        cli_amount c[CLI_TOTAL_CELLS];
        if (!cli_diff_total(diff, id, c))
            continue;
        if (!any) {
            gfxd_out_char(out, '\n');
            write_total(cli_total_headings, out);
        }
        any = true;
        write_total((const char *[]){c[0].text, c[1].text, c[2].text, c[3].text, c[4].text}, out);
    }
}

/* Those that only this side has. */
static void write_whole_targets(const cli_diff_state *diff, gfxd_side side, gfxd_out *out) {
    for (size_t i = 0; i < diff->comparison.target_count; i++) {
        const gfxd_target_tally *target = diff->comparison.targets[i];
        if (!cli_diff_is_whole_target(diff, target) || !target->kernels[side])
            continue;
        write_lead(diff->run, side == GFXD_OLD ? GFXD_REMOVED : GFXD_ADDED, target, out);
        gfxd_out_format(out, "the whole target, with %zu kernels\n", target->kernels[side]);
    }
}

void cli_diff_as_text(cli_diff_state *diff) {
    const gfxd_comparison *c = &diff->comparison;
    gfxd_out *out = cli_run_out(diff->run);
    write_whole_targets(diff, GFXD_OLD, out);
    for (size_t i = 0; i < c->change_count && !out->failed; i++)
        if (!cli_diff_is_summarised(diff, &c->changes[i]))
            write_change(diff, &c->changes[i], out);
    write_whole_targets(diff, GFXD_NEW, out);
    write_totals(diff, out);
    gfxd_out_string(out, c->change_count ? "\n" : "");
    cli_diff_write_counts(diff, out);
    gfxd_out_char(out, '\n');
}
