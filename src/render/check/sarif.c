#include "cli/check/sarif.h"

#include "analysis/path_ends.h"
#include "base/escape.h"

#include <ctype.h>
#include <inttypes.h>

static bool is_foreign_to_uri(char c) {
    return !isalnum((unsigned char)c) && !strchr("/_.~-", c);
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

/* As the member "message" of an object, up to the text. */
static gfxd_out begin_message(gfxd_out *out, char buffer[GFXD_OUT_RESERVE_MAX]) {
    gfxd_out_string(out, "\"message\": {\"text\": \"");
    return gfxd_out_make(buffer, GFXD_OUT_RESERVE_MAX, write_in_string, out);
}

static void end_message(gfxd_out *out, gfxd_out *message) {
    gfxd_out_flush(message);
    gfxd_out_string(out, "\"}");
}

/* GitHub follows an alert by its file, its rule and this key alone. It holds nothing that a rebuild changes:
 * no offset, figure, version or index of a bundle. Results that are then alike are numbered. */
static void write_fingerprint(cli_findings *findings, gfxd_out *out, const cli_subject *s) {
    const cli_finding_place *place = s->place;
    uint64_t hash = gfxd_path_ends_of(&(gfxd_unit){.member = place->member}).without_versions[1];
    hash = gfxd_hash_text(hash, gfxd_text_of(s->rule->name));
    hash = gfxd_hash_text(hash, gfxd_text_of(place->target ? place->target : ""));
    hash = gfxd_hash_text(hash, gfxd_stable_name(s->finding->kernel));
    const uint64_t key = gfxd_hash_text(hash, gfxd_text_of(place->file));
    gfxd_interned *alike = gfxd_intern(&findings->fingerprints, (gfxd_text){(const char *)&key, sizeof key},
                                       &findings->arena, &findings->err);
    if (alike && !alike->value) {
        alike->value = gfxd_arena_alloc(&findings->arena, 1, sizeof(size_t), &findings->err);
        if (alike->value)
            *(size_t *)alike->value = 0;
    }
    size_t *count = alike ? alike->value : NULL;
    gfxd_out_format(out, "\"partialFingerprints\": {\"primaryLocationLineHash\": \"%016" PRIx64 ":%zu\"}",
                    hash, count ? ++*count : 1);
}

void cli_sarif_write(cli_findings *findings, gfxd_out *out, const cli_subject *s) {
    gfxd_out_format(out, CLI_JSON_ROW "{\"ruleId\": \"%s\", \"ruleIndex\": %d, \"level\": \"%s\", ",
                    s->rule->name, s->finding->rule, gfxd_severity_name(s->rule->severity));
    char buffer[GFXD_OUT_RESERVE_MAX];
    gfxd_out message = begin_message(out, buffer);
    cli_subject_write_sentence(&message, s);
    end_message(out, &message);
    gfxd_out_string(out, ", \"locations\": [{\"physicalLocation\": {\"artifactLocation\": {\"uri\": \"");
    gfxd_out_string(out, s->place->file[0] == '/' ? "file://" : "");
    cli_write_percent_escaped(&(cli_percent_escaper){out, is_foreign_to_uri}, s->place->file,
                              strlen(s->place->file));
    /* A binary has no lines, but GitHub shows no result without one. */
    gfxd_out_string(
        out, "\"}, \"region\": {\"startLine\": 1, \"startColumn\": 1, \"endLine\": 1, \"endColumn\": 1");
    if (s->offset != GFXD_UNKNOWN)
        gfxd_out_format(out, ", \"byteOffset\": %" PRIu64, s->offset);
    gfxd_out_string(out, "}}");
    if (s->demangled.size) {
        gfxd_out_string(out, ", \"logicalLocations\": [{\"kind\": \"function\", \"decoratedName\": ");
        gfxd_out_json(out, s->finding->kernel);
        gfxd_out_string(out, ", \"fullyQualifiedName\": ");
        gfxd_out_json(out, s->demangled);
        gfxd_out_string(out, "}]");
    }
    gfxd_out_string(out, "}], ");
    write_fingerprint(findings, out, s);
    gfxd_out_char(out, '}');
}

void cli_sarif_begin(cli_findings *findings) {
    cli_run *run = findings->table.run;
    gfxd_out *out = cli_run_out(run);
    gfxd_out_format(
        out,
        "{\"version\": \"2.1.0\", \"$schema\": \"https://json.schemastore.org/sarif-2.1.0.json\", "
        "\"runs\": [{\"tool\": {\"driver\": {\"name\": \"gfxdump\", \"version\": \"%s\", \"rules\": [",
        gfxd_version());
    for (const gfxd_rule *rule = gfxd_rules; rule < gfxd_rules + GFXD_RULE_COUNT; rule++)
        gfxd_out_format(
            out,
            "%s\n{\"id\": \"%s\", \"shortDescription\": {\"text\": \"%s\"}, "
            "\"fullDescription\": {\"text\": \"%s. Way out: %s.\"}, \"help\": {\"text\": \"%s\"}, "
            "\"defaultConfiguration\": {\"level\": \"%s\"}}",
            rule == gfxd_rules ? "" : ",", rule->name, rule->summary, rule->summary, rule->way_out,
            rule->way_out, gfxd_severity_name(rule->severity));
    gfxd_out_string(out, "\n]}}, \"results\": [");
    cli_run_rows_begin(run);
}

void cli_sarif_end(const cli_findings *findings) {
    cli_run *run = findings->table.run;
    cli_run_rows_end(run);
    gfxd_out *out = cli_run_out(run);
    gfxd_out_format(out,
                    ", \"invocations\": [{\"executionSuccessful\": %s, \"toolExecutionNotifications\": [",
                    cli_run_is_complete(run) ? "true" : "false");
    for (size_t i = 0; i < findings->failures.count; i++) {
        gfxd_out_format(out, "%s\n{\"level\": \"error\", ", i ? "," : "");
        char buffer[GFXD_OUT_RESERVE_MAX];
        gfxd_out message = begin_message(out, buffer);
        gfxd_out_printable(&message, gfxd_text_of(findings->failures.items[i]));
        end_message(out, &message);
        gfxd_out_char(out, '}');
    }
    gfxd_out_string(out, "]}]}]}\n");
}
