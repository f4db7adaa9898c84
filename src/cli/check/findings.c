#include "cli/check/findings.h"

#include "base/escape.h"
#include "kernel/demangle.h"

#include <ctype.h>
#include <fnmatch.h>
#include <inttypes.h>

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

typedef struct {
    const cli_finding_place *place;
    const gfxd_finding *finding;
    const gfxd_rule *rule;
    gfxd_text demangled;
    uint64_t offset;
} subject;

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

static void write_place(gfxd_out *out, const subject *s) {
    const cli_finding_place *place = s->place;
    const gfxd_place inside = gfxd_place_of(place->bundle, place->embedded, NULL);
    const char *const parts[][2] = {{"", place->file},
                                    {GFXD_MEMBER_SEPARATOR, place->member},
                                    {", ", inside.text},
                                    {", ", place->target},
                                    {", ", s->demangled.data}};
    for (size_t i = 0; i < GFXD_COUNT(parts); i++) {
        if (parts[i][1] && *parts[i][1]) {
            gfxd_out_string(out, parts[i][0]);
            gfxd_out_printable(out, gfxd_text_of(parts[i][1]));
        }
    }
}

static void write_text(const cli_run *run, gfxd_out *out, const subject *s) {
    static const char *const colors[] = {
        [GFXD_ERROR] = CLI_RED, [GFXD_WARNING] = CLI_YELLOW, [GFXD_NOTE] = CLI_CYAN};
    cli_write_colored(run, out, colors[s->rule->severity],
                      gfxd_text_of(gfxd_severity_name(s->rule->severity)));
    gfxd_out_format(out, "[%s] ", s->rule->name);
    write_place(out, s);
    gfxd_out_string(out, "\n  ");
    gfxd_out_printable(out, gfxd_text_of(s->finding->message));
    gfxd_out_format(out, "\n  way out: %s\n", s->rule->way_out);
}

static void write_missing(gfxd_out *out, const void *tree) {
    const cli_finding_place *place = tree;
    for (size_t i = 0; i < place->missing_count; i++) {
        gfxd_out_string(out, i ? ", " : "[");
        gfxd_out_json(out, place->missing[i]);
    }
    gfxd_out_char(out, ']');
}

static void write_row(const cli_table *table, gfxd_out *out, const subject *s) {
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
        [WAY_OUT] = cli_string(s->rule->way_out),
        [OFFSET] = cli_number(s->offset),
        [MISSING] = s->place->missing_count ? cli_tree(write_missing, s->place) : cli_string(NULL),
    };
    cli_table_row(table, out, cells);
}

typedef struct {
    gfxd_out *out;
    bool (*needs_escape)(char c);
} escaper;

static bool write_escaped(void *context, const char *data, size_t size) {
    const escaper *e = context;
    for (size_t i = 0; i < size; i++) {
        if (e->needs_escape(data[i]))
            gfxd_out_format(e->out, "%%%02X", (unsigned char)data[i]);
        else
            gfxd_out_char(e->out, data[i]);
    }
    return true;
}

static bool ends_property(char c) {
    return strchr("%:,\r\n", c) != NULL;
}

static bool is_percent(char c) {
    return c == '%';
}

static bool is_foreign_to_uri(char c) {
    return !isalnum((unsigned char)c) && !strchr("/_.~-", c);
}

static void write_sentence(gfxd_out *out, const subject *s) {
    write_place(out, s);
    gfxd_out_string(out, ": ");
    gfxd_out_printable(out, gfxd_text_of(s->finding->message));
    gfxd_out_format(out, ". Way out: %s", s->rule->way_out);
}

static void write_annotation(gfxd_out *out, const subject *s) {
    gfxd_out_format(
        out, "::%s file=", s->rule->severity == GFXD_NOTE ? "notice" : gfxd_severity_name(s->rule->severity));
    char buffer[GFXD_OUT_RESERVE_MAX];
    escaper e = {out, ends_property};
    gfxd_out escaped = gfxd_out_make(buffer, sizeof buffer, write_escaped, &e);
    for (const char *rest = s->place->file; *rest;) { /* GitHub has an escape of its own for line ends */
        const size_t line = strcspn(rest, "\r\n"), ends = strspn(rest + line, "\r\n");
        gfxd_out_printable(&escaped, (gfxd_text){rest, line});
        gfxd_out_write(&escaped, rest + line, ends);
        rest += line + ends;
    }
    gfxd_out_flush(&escaped);
    gfxd_out_format(out, ",title=%s::", s->rule->name);
    e.needs_escape = is_percent;
    write_sentence(&escaped, s);
    gfxd_out_flush(&escaped);
    gfxd_out_char(out, '\n');
}

/* SARIF reads a single brace as the start of a placeholder. */
static bool write_in_string(void *out, const char *data, size_t size) {
    for (size_t i = 0; i < size; i++) {
        if (data[i] == '{' || data[i] == '}')
            gfxd_out_char(out, data[i]);
        gfxd_sink_into_json_string(out, &data[i], 1);
    }
    return true;
}

static void write_result(gfxd_out *out, const subject *s) {
    gfxd_out_format(out,
                    CLI_JSON_ROW
                    "{\"ruleId\": \"%s\", \"ruleIndex\": %d, \"level\": \"%s\", \"message\": {\"text\": \"",
                    s->rule->name, s->finding->rule, gfxd_severity_name(s->rule->severity));
    char buffer[GFXD_OUT_RESERVE_MAX];
    gfxd_out message = gfxd_out_make(buffer, sizeof buffer, write_in_string, out);
    write_sentence(&message, s);
    gfxd_out_flush(&message);
    gfxd_out_string(out, "\"}, \"locations\": [{\"physicalLocation\": {\"artifactLocation\": {\"uri\": \"");
    gfxd_out_string(out, s->place->file[0] == '/' ? "file://" : "");
    write_escaped(&(escaper){out, is_foreign_to_uri}, s->place->file, strlen(s->place->file));
    gfxd_out_string(out, "\"}");
    if (s->offset != GFXD_UNKNOWN)
        gfxd_out_format(out, ", \"region\": {\"byteOffset\": %" PRIu64 "}", s->offset);
    gfxd_out_char(out, '}');
    if (s->demangled.size) {
        gfxd_out_string(out, ", \"logicalLocations\": [{\"kind\": \"function\", \"decoratedName\": ");
        gfxd_out_json(out, s->finding->kernel);
        gfxd_out_string(out, ", \"fullyQualifiedName\": ");
        gfxd_out_json(out, s->demangled);
        gfxd_out_string(out, "}]");
    }
    gfxd_out_string(out, "}]}");
}

static void begin_sarif(cli_run *run) {
    gfxd_out *out = cli_run_out(run);
    gfxd_out_format(
        out,
        "{\"version\": \"2.1.0\", \"$schema\": \"https://json.schemastore.org/sarif-2.1.0.json\", "
        "\"runs\": [{\"tool\": {\"driver\": {\"name\": \"gfxdump\", \"version\": \"%s\", \"rules\": [",
        gfxd_version());
    for (const gfxd_rule *rule = gfxd_rules; rule < gfxd_rules + GFXD_RULE_COUNT; rule++)
        gfxd_out_format(
            out,
            "%s\n{\"id\": \"%s\", \"shortDescription\": {\"text\": \"%s\"}, \"help\": {\"text\": \"%s\"}, "
            "\"defaultConfiguration\": {\"level\": \"%s\"}}",
            rule == gfxd_rules ? "" : ",", rule->name, rule->summary, rule->way_out,
            gfxd_severity_name(rule->severity));
    gfxd_out_string(out, "\n]}}, \"results\": [");
    cli_run_rows_begin(run);
}

void cli_findings_begin(cli_findings *findings, cli_run *run) {
    cli_table_init(&findings->table, run, (cli_layout){"findings", columns, COLUMN_COUNT, NULL});
    cli_table_begin(&findings->table);
    if (run->options->format == CLI_SARIF)
        begin_sarif(run);
}

void cli_findings_write(cli_findings *findings, gfxd_out *out, const cli_finding_place *place,
                        const gfxd_finding *finding) {
    if (findings->is_ignored[finding->rule])
        return;
    char buffer[GFXD_DEMANGLED_MAX];
    const subject s = {place, finding, &gfxd_rules[finding->rule], gfxd_demangle(finding->kernel, buffer),
                       place->is_in_file ? finding->offset : GFXD_UNKNOWN};
    atomic_fetch_add(&findings->counts[s.rule->severity], 1);
    if (findings->table.format == CLI_TEXT)
        write_text(findings->table.run, out, &s);
    else if (findings->table.format == CLI_GITHUB)
        write_annotation(out, &s);
    else if (findings->table.format == CLI_SARIF)
        write_result(out, &s);
    else
        write_row(&findings->table, out, &s);
}

void cli_findings_end(cli_findings *findings) {
    cli_run *run = findings->table.run;
    if (run->options->format == CLI_JSON || run->options->format == CLI_SARIF)
        cli_run_rows_end(run);
    if (run->options->format == CLI_SARIF)
        gfxd_out_string(cli_run_out(run), "}]}\n");
}
