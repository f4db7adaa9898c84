#include "query/check/findings.h"

#include "analysis/check.h"
#include "query/kernels/launch.h"

static const gfxd_key keys[] = {
    {GFXD_KEY_INLINE(gfxd_finding_row, origin, gfxd_origin_keys)},
    {GFXD_KEY(gfxd_finding_row, kernel), .flags = GFXD_NULL_IF_EMPTY},
    {GFXD_KEY_AS(gfxd_finding_row, kernel, "demangled", GFXD_KIND_DEMANGLED), .flags = GFXD_NULL_IF_EMPTY},
    {GFXD_KEY_NAMED(gfxd_finding_row, rule_name, "rule")},
    {GFXD_KEY(gfxd_finding_row, severity)},
    {GFXD_KEY(gfxd_finding_row, message)},
    {GFXD_KEY_NAMED(gfxd_finding_row, suggestion, "way_out")},
    {GFXD_KEY(gfxd_finding_row, offset)},
    {GFXD_KEY_ARRAY(gfxd_finding_row, missing, missing_count, "missing_kernels", GFXD_VALUES(gfxd_text)),
     .flags = GFXD_NULL_IF_EMPTY},
    GFXD_END_OF_KEYS,
};

const gfxd_table gfxd_findings_table = {"findings", keys};

gfxd_finding_row gfxd_finding_row_of(gfxd_origin origin, const gfxd_finding *finding) {
    const gfxd_rule *rule = &gfxd_rules[finding->rule];
    return (gfxd_finding_row){.origin = origin,
                              .embedded = GFXD_UNKNOWN,
                              .kernel = finding->kernel,
                              .rule = rule,
                              .rule_name = rule->name,
                              .severity = gfxd_severity_name(rule->severity),
                              .message = finding->message,
                              .suggestion = gfxd_suggestion(finding),
                              .offset = GFXD_UNKNOWN};
}

typedef struct {
    gfxd_job *job;
    gfxd_item_visitor *visitor;
} image_check;

static bool is_selected(void *context, gfxd_text name) {
    return gfxd_run_selects(((const image_check *)context)->job->run, name);
}

static void find_launches(void *context, gfxd_kernel_list kernels) {
    gfxd_find_launches(((const image_check *)context)->job, kernels);
}

static void visit_finding(void *context, const gfxd_finding *finding) {
    const image_check *c = context;
    const gfxd_image *image = c->job->image;
    gfxd_finding_row row = gfxd_finding_row_of(gfxd_origin_of(c->job->run, image), finding);
    row.embedded = image->embedded;
    if (image->in_file)
        row.offset = finding->offset;
    gfxd_visit_item(c->visitor, &row);
}

gfxd_kernel_list gfxd_each_finding(gfxd_job *job, gfxd_item_visitor *visitor) {
    image_check c = {job, visitor};
    return gfxd_check_image(
        &(gfxd_check){job->image, &job->elf, is_selected, visit_finding, &c, find_launches}, &job->err);
}

gfxd_finding_row gfxd_finding_row_keep(gfxd_job *job, const gfxd_finding_row *row) {
    gfxd_arena *arena = &job->elf.arena;
    gfxd_finding_row kept = *row;
    kept.kernel = gfxd_text_copy(row->kernel, arena, &job->err);
    kept.message = gfxd_text_copy(gfxd_text_of(row->message), arena, &job->err).data;
    if (row->suggestion != row->rule->suggestion)
        kept.suggestion = gfxd_text_copy(gfxd_text_of(row->suggestion), arena, &job->err).data;
    return kept;
}
