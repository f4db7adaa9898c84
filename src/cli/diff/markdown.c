/* `diff` as a comment on a pull request. Text from a file stands only in code spans and fenced blocks. */
#include "base/escape.h"
#include "cli/abbreviate.h"
#include "cli/diff/wording.h"
#include "kernel/demangle.h"

/* GitHub takes 65,536 characters. The rest is for the lines that say what is left out, and for the poster's
 * own. */
enum { MOST_BYTES = 60000, MOST_ROWS = 50, MOST_CODE_LINES = 100, WIDEST_NAME = 160 };

/* A piece of the comment is put together here, and sent on only if all of it fits. */
typedef struct {
    cli_diff_state *diff;
    gfxd_out *comment, out;
    size_t sent, size;
    char piece[MOST_BYTES], buffer[GFXD_OUT_RESERVE_MAX];
} page;

static bool add_to_piece(void *context, const char *data, size_t size) {
    page *p = context;
    if (size > MOST_BYTES - p->sent - p->size)
        return false;
    memcpy(p->piece + p->size, data, size);
    p->size += size;
    return true;
}

static bool send_piece(page *p) {
    gfxd_out_flush(&p->out);
    const bool fits = !p->out.failed;
    if (fits) {
        gfxd_out_write(p->comment, p->piece, p->size);
        p->sent += p->size;
    }
    p->size = 0;
    p->out.failed = false;
    return fits;
}

/* Nothing escapes a backtick in a code span, and a bar's escape is not safe after a backslash. */
static bool escape_span(void *context, const char *data, size_t size) {
    for (const char *c = data; c < data + size; c++)
        if (*c == '`' || *c == '|')
            gfxd_out_format(context, "\\x%02x", (unsigned)*c);
        else
            gfxd_out_char(context, *c);
    return true;
}

/* Of the text, or else of the unit's place. */
static void write_span(gfxd_out *out, gfxd_text text, const gfxd_unit *unit) {
    char buffer[GFXD_OUT_RESERVE_MAX];
    gfxd_out span = gfxd_out_make(buffer, sizeof buffer, escape_span, out);
    gfxd_out_char(out, '`');
    if (unit)
        cli_diff_write_place(unit, &span);
    else
        cli_write_abbreviated(&span, text.size ? text : gfxd_text_of(" "), WIDEST_NAME);
    gfxd_out_flush(&span);
    gfxd_out_char(out, '`');
}

static void write_kernel(page *p, const gfxd_change *change, const char *after_target) {
    const gfxd_record *record = gfxd_pair_latest(&change->pair);
    const gfxd_record *old = change->pair.of[GFXD_OLD];
    char buffer[GFXD_DEMANGLED_MAX];
    if (gfxd_pair_is_retargeted(&change->pair)) {
        write_span(&p->out, gfxd_text_of(old->unit->target), NULL);
        gfxd_out_string(&p->out, " → ");
    }
    write_span(&p->out, cli_diff_target_name(change->target), NULL);
    gfxd_out_string(&p->out, after_target);
    write_span(&p->out, gfxd_demangle(record->stable_name->text, buffer), NULL);
    if (cli_diff_needs_configuration(change)) {
        gfxd_out_char(&p->out, ' ');
        cli_diff_write_configuration(change, &p->out);
    }
    if (cli_diff_needs_place(p->diff, change)) {
        gfxd_out_string(&p->out, " in ");
        write_span(&p->out, (gfxd_text){0}, record->unit);
    }
    if (gfxd_pair_is_renamed(&change->pair)) {
        gfxd_out_string(&p->out, ", was ");
        write_span(&p->out, gfxd_demangle(old->stable_name->text, buffer), NULL);
    }
}

/* NULL if the comparison is complete. */
static const char *shortfall_of(const cli_diff_state *diff) {
    if (cli_run_is_complete(diff->run))
        return NULL;
    if (diff->run->troubled)
        return "Some of the input could not be read";
    if (!diff->sides[GFXD_OLD].has_code || !diff->sides[GFXD_NEW].has_code)
        return "One side has no GPU machine code";
    return diff->comparison.unjudged ? "A gate could compare no kernel"
                                     : "A pattern of `-t` or `-k` matches nothing";
}

static void write_heading(page *p) {
    const gfxd_comparison *c = &p->diff->comparison;
    gfxd_out_string(&p->out, "### GPU kernels: ");
    cli_diff_write_counts(p->diff, &p->out);
    gfxd_out_char(&p->out, '\n');
    const char *shortfall = shortfall_of(p->diff);
    if (shortfall)
        gfxd_out_format(&p->out, "\n**%s**, so this is not complete.\n", shortfall);
    if (c->tripped) {
        gfxd_out_string(&p->out, "\n**Fails on ");
        cli_diff_write_gates(c->tripped, &p->out);
        gfxd_out_string(&p->out, "** in ");
        cli_write_count(&p->out, c->tripped_count, "kernel");
        gfxd_out_string(&p->out, ".\n");
    }
    for (gfxd_doubt doubt = 0; doubt < GFXD_DOUBT_COUNT; doubt++) {
        if (!c->doubts[doubt])
            continue;
        gfxd_out_format(&p->out, "\n**Note:** %s ", cli_doubts[doubt].before);
        cli_write_count(&p->out, c->doubts[doubt], "kernel");
        gfxd_out_format(&p->out, "%s.\n", cli_doubts[doubt].after);
    }
    bool any = false;
    for (gfxd_measure_id id = 0; id < GFXD_MEASURE_COUNT; id++) {
        cli_amount cells[CLI_TOTAL_CELLS];
        if (!cli_diff_total(p->diff, id, cells))
            continue;
        gfxd_out_string(&p->out,
                        any ? "" : "\n| Total | Old | New | Worse | Better |\n|---|--:|--:|--:|--:|\n");
        any = true;
        for (size_t i = 0; i < CLI_TOTAL_CELLS; i++)
            gfxd_out_format(&p->out, "| %s ", cells[i].text);
        gfxd_out_string(&p->out, "|\n");
    }
    send_piece(p);
}

static void write_rows(page *p) {
    const gfxd_comparison *c = &p->diff->comparison;
    size_t rows = 0, left_out = 0;
    gfxd_out_string(p->comment, "\n| Change | Target | Kernel | Figures |\n|---|---|---|---|\n");
    for (size_t i = 0; i < c->target_count; i++) {
        const size_t *kernels = c->targets[i]->kernels, count = kernels[GFXD_OLD] + kernels[GFXD_NEW];
        if (!cli_diff_is_whole_target(p->diff, c->targets[i]))
            continue;
        gfxd_out_format(&p->out, "| %s | ", cli_verdicts[kernels[GFXD_OLD] ? GFXD_REMOVED : GFXD_ADDED].word);
        write_span(&p->out, cli_diff_target_name(c->targets[i]), NULL);
        gfxd_out_format(&p->out, " | the whole target | %zu kernels |\n", count);
        left_out += send_piece(p) ? 0 : count;
    }
    for (const gfxd_change *change = c->changes; change < c->changes + c->change_count; change++) {
        if (cli_diff_is_summarised(p->diff, change))
            continue;
        if (left_out || rows++ >= MOST_ROWS) {
            left_out++;
            continue;
        }
        gfxd_out_format(&p->out, "| %s%s | ", cli_verdicts[change->verdict].word,
                        change->tripped ? ", **fails**" : "");
        write_kernel(p, change, " | ");
        gfxd_out_string(&p->out, " | ");
        cli_diff_write_figures(change, (cli_diff_style){"**", "**", "→"}, &p->out);
        gfxd_out_string(&p->out, " |\n");
        left_out += !send_piece(p);
    }
    if (left_out)
        gfxd_out_format(p->comment, "\nAnd %zu more, which `gfxdump diff` lists as text or JSON.\n",
                        left_out);
}

typedef struct {
    gfxd_out *out;
    size_t lines;
} excerpt;

static bool take_first_lines(void *context, const char *data, size_t size) {
    excerpt *e = context;
    for (const char *c = data; c < data + size; e->lines += *c++ == '\n')
        if (e->lines < MOST_CODE_LINES)
            gfxd_out_char(e->out, *c);
    return true;
}

/* No line of a hunk can close the fence: a name is never the first word of one. */
static bool write_code(page *p, const gfxd_change *change) {
    char buffer[GFXD_OUT_RESERVE_MAX];
    excerpt e = {&p->out};
    gfxd_out hunks = gfxd_out_make(buffer, sizeof buffer, take_first_lines, &e);
    gfxd_out_char(&p->out, '\n');
    write_kernel(p, change, " ");
    gfxd_out_string(&p->out, "\n\n```diff\n");
    cli_diff_write_code(p->diff, change, &hunks);
    gfxd_out_flush(&hunks);
    gfxd_out_string(&p->out, "```\n");
    if (e.lines > MOST_CODE_LINES)
        gfxd_out_format(&p->out, "\nThese are the first %d of %zu lines.\n", MOST_CODE_LINES, e.lines);
    return send_piece(p);
}

void cli_diff_as_markdown(cli_diff_state *diff) {
    const gfxd_comparison *c = &diff->comparison;
    page p = {diff, cli_run_out(diff->run)};
    p.out = gfxd_out_make(p.buffer, sizeof p.buffer, add_to_piece, &p);
    write_heading(&p);
    if (c->change_count)
        write_rows(&p);
    size_t left_out = 0;
    for (size_t i = 0; i < c->change_count; i++)
        if (c->changes[i].code_differs && (left_out || !write_code(&p, &c->changes[i])))
            left_out++;
    if (left_out)
        gfxd_out_format(p.comment, "\nThe code of %zu more differs, which `gfxdump diff --code` shows.\n",
                        left_out);
}
