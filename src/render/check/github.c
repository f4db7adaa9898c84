#include "cli/check/findings.h"

#include "base/escape.h"
#include "cli/check/sarif.h"
#include "kernel/demangle.h"

#include <fnmatch.h>

enum {
    KERNEL = CLI_ORIGIN_COUNT,
    DEMANGLED,
    RULE,
    SEVERITY,
    MESSAGE,
    WAY_OUT,
    OFFSET,
    MISSING,
    COLUMN_COUNT
};

static const cli_column columns[COLUMN_COUNT] = {
    CLI_ORIGIN_COLUMNS,      [KERNEL] = {"kernel"},     [DEMANGLED] = {"demangled"},
    [RULE] = {"rule"},       [SEVERITY] = {"severity"}, [MESSAGE] = {"message"},
    [WAY_OUT] = {"way_out"}, [OFFSET] = {"offset"},     [MISSING] = {"missing_kernels"},
};

bool cli_findings_choose(cli_findings *findings, const cli_options *options) {
    for (size_t i = 0; i < options->ignored.count; i++) {
        bool is_known = false;
        for (size_t rule = 0; rule < GFXD_RULE_COUNT; rule++)
            if (fnmatch(options->ignored.items[i], gfxd_rules[rule].name, FNM_CASEFOLD) == 0)
                is_known = findings->is_ignored[rule] = true;
        if (!is_known) {
            cli_say("--ignore: there is no rule '%s'; 'gfxdump check --help' lists them",
                    options->ignored.items[i]);
            return false;
        }
    }
    return true;
}

static void write_text(const cli_run *run, gfxd_out *out, const cli_subject *s) {
    static const char *const colors[] = {
        [GFXD_ERROR] = CLI_RED, [GFXD_WARNING] = CLI_YELLOW, [GFXD_NOTE] = CLI_CYAN};
    cli_write_colored(run, out, colors[s->rule->severity],
                      gfxd_text_of(gfxd_severity_name(s->rule->severity)));
    gfxd_out_format(out, "[%s] ", s->rule->name);
    cli_subject_write_place(out, s);
    gfxd_out_string(out, "\n  ");
    gfxd_out_printable(out, gfxd_text_of(s->finding->message));
    gfxd_out_format(out, "\n  way out: %s\n", gfxd_way_out(s->finding));
}

static void write_missing(gfxd_out *out, const void *tree) {
    const cli_finding_place *place = tree;
    for (size_t i = 0; i < place->missing_count; i++) {
        gfxd_out_string(out, i ? ", " : "[");
        gfxd_out_json(out, place->missing[i]);
    }
    gfxd_out_char(out, ']');
}

static void write_row(const cli_table *table, gfxd_out *out, const cli_subject *s) {
    const cli_cell cells[COLUMN_COUNT] = {
        [CLI_FILE_AT] = cli_string(s->place->file),
        [CLI_MEMBER_AT] = cli_string(s->place->member),
        [CLI_BUNDLE_AT] = cli_number(s->place->bundle),
        [CLI_TARGET_AT] = cli_string(s->place->target),
        [KERNEL] = s->demangled.size ? cli_text(s->finding->kernel) : cli_string(NULL),
        [DEMANGLED] = s->demangled.size ? cli_text(s->demangled) : cli_string(NULL),
        [RULE] = cli_string(s->rule->name),
        [SEVERITY] = cli_string(gfxd_severity_name(s->rule->severity)),
        [MESSAGE] = cli_string(s->finding->message),
        [WAY_OUT] = cli_string(gfxd_way_out(s->finding)),
        [OFFSET] = cli_number(s->offset),
        [MISSING] = s->place->missing_count ? cli_tree(write_missing, s->place) : cli_string(NULL),
    };
    cli_table_row(table, out, cells);
}

static bool ends_property(char c) {
    return strchr("%:,\r\n", c) != NULL;
}

static bool is_percent(char c) {
    return c == '%';
}

static void write_annotation(gfxd_out *out, const cli_subject *s) {
    gfxd_out_format(
        out, "::%s file=", s->rule->severity == GFXD_NOTE ? "notice" : gfxd_severity_name(s->rule->severity));
    char buffer[GFXD_OUT_RESERVE_MAX];
    cli_percent_escaper e = {out, ends_property};
    gfxd_out escaped = gfxd_out_make(buffer, sizeof buffer, cli_write_percent_escaped, &e);
    for (const char *rest = s->place->file; *rest;) { /* GitHub has an escape of its own for line ends */
        const size_t line = strcspn(rest, "\r\n"), ends = strspn(rest + line, "\r\n");
        gfxd_out_printable(&escaped, (gfxd_text){rest, line});
        gfxd_out_write(&escaped, rest + line, ends);
        rest += line + ends;
    }
    gfxd_out_flush(&escaped);
    gfxd_out_format(out, ",title=%s::", s->rule->name);
    e.needs_escape = is_percent;
    cli_subject_write_sentence(&escaped, s);
    gfxd_out_flush(&escaped);
    gfxd_out_char(out, '\n');
}

void cli_findings_begin(cli_findings *findings, cli_run *run) {
    cli_table_init(&findings->table, run, (cli_layout){"findings", columns, COLUMN_COUNT, NULL});
    cli_table_begin(&findings->table);
    if (run->options->format == CLI_SARIF)
        cli_sarif_begin(findings);
}

void cli_findings_write(cli_findings *findings, gfxd_out *out, const cli_finding_place *place,
                        const gfxd_finding *finding) {
    if (findings->is_ignored[finding->rule])
        return;
    char buffer[GFXD_DEMANGLED_MAX];
    const cli_subject s = {place, finding, &gfxd_rules[finding->rule], gfxd_demangle(finding->kernel, buffer),
                           place->is_in_file ? finding->offset : GFXD_UNKNOWN};
    atomic_fetch_add(&findings->counts[s.rule->severity], 1);
    if (findings->table.format == CLI_TEXT)
        write_text(findings->table.run, out, &s);
    else if (findings->table.format == CLI_GITHUB)
        write_annotation(out, &s);
    else if (findings->table.format == CLI_SARIF)
        cli_sarif_write(findings, out, &s);
    else
        write_row(&findings->table, out, &s);
}

void cli_findings_add_damage(cli_findings *findings, const char *file, const gfxd_problem *problem) {
    cli_problem_text description;
    cli_describe_problem(file, problem, &description);
    const gfxd_text copy = gfxd_text_copy(gfxd_text_of(description.text), &findings->arena, &findings->err);
    if (copy.size)
        cli_strings_add(&findings->failures, copy.data, &findings->arena, &findings->err);
}

static void annotate_failures(const cli_findings *findings, gfxd_out *out) {
    char buffer[GFXD_OUT_RESERVE_MAX];
    cli_percent_escaper e = {out, is_percent};
    gfxd_out escaped = gfxd_out_make(buffer, sizeof buffer, cli_write_percent_escaped, &e);
    for (size_t i = 0; i < findings->failures.count; i++) {
        gfxd_out_string(out, "::error title=incomplete::");
        gfxd_out_printable(&escaped, gfxd_text_of(findings->failures.items[i]));
        gfxd_out_flush(&escaped);
        gfxd_out_char(out, '\n');
    }
}

void cli_findings_end(cli_findings *findings) {
    cli_run *run = findings->table.run;
    gfxd_out *out = cli_run_out(run);
    if (!cli_run_is_complete(run) && !findings->failures.count)
        cli_strings_add(&findings->failures,
                        run->troubled      ? "the check could not be finished; standard error says why"
                        : run->images_seen ? "nothing was checked: -t or -k matches nothing"
                                           : "nothing was checked: no GPU code found",
                        &findings->arena, &findings->err);
    if (gfxd_failed(&findings->err))
        cli_run_fail(run, "%s", findings->err.what);
    if (run->options->format == CLI_JSON)
        cli_run_rows_end(run);
    else if (run->options->format == CLI_SARIF)
        cli_sarif_end(findings);
    else if (run->options->format == CLI_GITHUB)
        annotate_failures(findings, out);
    gfxd_arena_free(&findings->arena);
}
