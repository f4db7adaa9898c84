#include "query/check/check.h"

#include "query/check/findings.h"
#include "query/check/verdicts.h"
#include "query/kernels/launch.h"

#include <fnmatch.h>
#include <stdatomic.h>

const gfxd_table gfxd_check_reasons_table = {.name = NULL};
const gfxd_table gfxd_check_totals_table = {.is_single = true};

typedef struct {
    gfxd_devices devices;
    bool is_strict;
    bool is_ignored[GFXD_RULE_COUNT];
} check_options;

typedef struct {
    gfxd_run *run;
    const check_options *options;
    atomic_size_t counts[GFXD_SEVERITY_COUNT];
    uint64_t images, kernels;
    gfxd_libraries libraries;
    gfxd_check_reason *reasons;
    size_t reason_count;
    gfxd_arena arena;
    gfxd_error err;
} checking;

/* Takes findings, counts those that are not ignored, and passes them on. It is also a job's result. */
typedef struct {
    gfxd_item_visitor visitor;
    checking *checking;
    gfxd_out *out;
    gfxd_job *keeper; /* if not NULL, the rows wait for this job's turn */
    gfxd_finding_row *kept;
    size_t kept_count;
    gfxd_kernel_list kernels;
} collector;

static void keep_finding(collector *c, const gfxd_finding_row *row) {
    gfxd_job *job = c->keeper;
    gfxd_finding_row *kept =
        gfxd_arena_grow(&job->elf.arena, c->kept, c->kept_count, sizeof *kept, &job->err);
    if (!kept)
        return;
    kept[c->kept_count++] = gfxd_finding_row_keep(job, row);
    c->kept = kept;
}

static void take_finding(gfxd_item_visitor *visitor, const char *name, const void *finding) {
    (void)name;
    collector *c = (collector *)visitor;
    const gfxd_finding_row *row = finding;
    if (c->checking->options->is_ignored[row->rule - gfxd_rules])
        return;
    atomic_fetch_add(&c->checking->counts[row->rule->severity], 1);
    if (c->keeper)
        keep_finding(c, row);
    else
        gfxd_yield(c->checking->run, row, c->out);
}

static void check_image(gfxd_job *job, gfxd_out *out) {
    collector *c = job->result = gfxd_arena_alloc(&job->elf.arena, 1, sizeof *c, &job->err);
    if (!c)
        return;
    *c = (collector){{take_finding}, job->context, out, job->run->view->takes_rows_in_turn ? job : NULL};
    c->kernels = gfxd_each_finding(job, &c->visitor);
}

static void finish_image(gfxd_job *job) {
    checking *c = job->context;
    const collector *result = job->result;
    if (!result)
        return;
    for (size_t i = 0; i < result->kept_count; i++)
        gfxd_yield(job->run, &result->kept[i], &job->run->output.out);
    const gfxd_kernel_list kernels = result->kernels;
    gfxd_say_launch_fault(job, kernels);
    c->images++;
    for (size_t i = 0; i < kernels.count; i++)
        c->kernels += gfxd_run_selects(job->run, kernels.items[i].name);
    if (c->options->devices.count)
        gfxd_libraries_add(&c->libraries, job->run, job->image, &job->elf, kernels, &job->err);
}

static void add_reason(checking *c, const char *text) {
    const gfxd_text copy = gfxd_text_copy(gfxd_text_of(text), &c->arena, &c->err);
    gfxd_check_reason *reasons =
        copy.size ? gfxd_arena_grow(&c->arena, c->reasons, c->reason_count, sizeof *reasons, &c->err) : NULL;
    if (!reasons)
        return;
    reasons[c->reason_count++].text = copy.data;
    c->reasons = reasons;
}

static void note_damage(void *context, const char *file, const gfxd_problem *problem) {
    checking *c = context;
    if (c->options->devices.count)
        gfxd_libraries_add_damage(&c->libraries, file, problem, &c->err);
    gfxd_problem_text description;
    gfxd_describe_problem(file, problem, &description);
    add_reason(c, description.text);
}

static void yield_reasons(checking *c) {
    gfxd_run *run = c->run;
    if (gfxd_failed(&c->err))
        gfxd_run_fail(run, "%s", c->err.what);
    const gfxd_check_reason general = {run->troubled
                                           ? "the check could not be finished; standard error says why"
                                       : run->images_seen ? "nothing was checked: -t or -k matches nothing"
                                                          : "nothing was checked: no GPU code found"};
    gfxd_array reasons = {c->reasons, c->reason_count, sizeof general};
    if (!reasons.count && !gfxd_run_is_complete(run))
        reasons = (gfxd_array){&general, 1, sizeof general};
    gfxd_yield_all(run, &gfxd_check_reasons_table, 0, gfxd_list_of(&reasons));
}

static void yield_totals(checking *c) {
    gfxd_check_totals totals = {
        .kernels = c->kernels, .images = c->images, .is_complete = gfxd_run_is_complete(c->run)};
    for (size_t i = 0; i < GFXD_SEVERITY_COUNT; i++)
        totals.findings[i] = atomic_load(&c->counts[i]);
    gfxd_yield_single(c->run, &gfxd_check_totals_table, &totals);
    c->run->says_no = totals.findings[GFXD_ERROR] || (c->options->is_strict && totals.findings[GFXD_WARNING]);
}

static void answer(gfxd_run *run) {
    checking c = {run, run->options};
    const gfxd_devices devices = c.options->devices;
    run->walk.leaves_ids_alone = true;
    run->on_damage = (gfxd_damage_visitor){note_damage, &c};
    gfxd_rows_begin(run, &gfxd_findings_table, 0);
    gfxd_run_jobs(run, (gfxd_work){check_image, finish_image, &c, GFXD_ALL_IMAGES});
    gfxd_array verdicts = {0};
    if (devices.count && !gfxd_run_stopped(run)) /* a library that was read only in part must get no yes */
        verdicts = gfxd_judge_libraries(run, &c.libraries, devices,
                                        &(collector){{take_finding}, &c, gfxd_run_out(run)}.visitor);
    gfxd_rows_end(run);
    if (devices.count)
        gfxd_yield_all(run, &gfxd_devices_table, 0, gfxd_list_of(&verdicts));
    yield_reasons(&c);
    yield_totals(&c);
    run->on_damage = (gfxd_damage_visitor){0};
    gfxd_libraries_free(&c.libraries);
    gfxd_arena_free(&c.arena);
}

static gfxd_strings items_of(const gfxd_setting *s, gfxd_option_parser *parse) {
    gfxd_strings items = {0};
    parse(&(gfxd_setting){s->option, s->text, &items, s->arena, s->err});
    return items;
}

static void add_device(const gfxd_setting *s, const char *name) {
    gfxd_devices *devices = s->member;
    gfxd_target device;
    gfxd_error cause = {0};
    if (!gfxd_device_parse(name, &device, &cause)) {
        gfxd_fail(s->err, GFXD_NO_OFFSET, "--device: %s", cause.what);
        return;
    }
    for (size_t i = 0; i < devices->count; i++)
        if (strcmp(devices->items[i].id, device.id) == 0)
            return;
    gfxd_target *items = gfxd_arena_grow(s->arena, devices->items, devices->count, sizeof *items, s->err);
    if (!items)
        return;
    items[devices->count++] = device;
    devices->items = items;
}

static void parse_devices(const gfxd_setting *s) {
    const gfxd_strings names = items_of(s, gfxd_parse_targets);
    for (size_t i = 0; i < names.count; i++)
        add_device(s, names.items[i]);
}

static void parse_ignored(const gfxd_setting *s) {
    const gfxd_strings patterns = items_of(s, gfxd_parse_items);
    bool *is_ignored = s->member;
    for (size_t i = 0; i < patterns.count; i++) {
        bool is_known = false;
        for (size_t rule = 0; rule < GFXD_RULE_COUNT; rule++)
            if (fnmatch(patterns.items[i], gfxd_rules[rule].name, FNM_CASEFOLD) == 0)
                is_known = is_ignored[rule] = true;
        if (!is_known)
            gfxd_fail(s->err, GFXD_NO_OFFSET, "--ignore: there is no rule '%s'", patterns.items[i]);
    }
}

static const char *rule_choice(size_t index) {
    return index < GFXD_RULE_COUNT ? gfxd_rules[index].name : NULL;
}

static void prepare(void *options, gfxd_scope *scope, gfxd_error *err) {
    if (((const check_options *)options)->devices.count && (scope->targets.count || scope->kernels.count))
        gfxd_fail(err, GFXD_NO_OFFSET,
                  "--device: the runtime chooses among all images, so -t and -k cannot go with it");
}

static void write_rules(gfxd_out *out) {
    gfxd_out_string(out, "\nRules:\n");
    for (const gfxd_rule *rule = gfxd_rules; rule < gfxd_rules + GFXD_RULE_COUNT; rule++)
        gfxd_out_format(out, "  %-7s %-25s %s\n", gfxd_severity_name(rule->severity), rule->name,
                        rule->summary);
}

#define AT(member) offsetof(check_options, member)

static const gfxd_option option_table[] = {
    {0, "device", "ID", "will it load on these GPUs? gfx1031, gfx90a:xnack+, mi300x", AT(devices),
     parse_devices},
    {0, "strict", NULL, "exit 1 for warnings too", AT(is_strict)},
    {0, "ignore", "RULE", "leave out the findings of these rules", AT(is_ignored), parse_ignored,
     rule_choice},
    {0},
};

const gfxd_query_type gfxd_check_query = {
    "check",
    "what is wrong or costly, and with --device whether it will load",
    option_table,
    sizeof(check_options),
    {&gfxd_findings_table, &gfxd_devices_table},
    prepare,
    answer,
    .outlasts_reader = true,
    .details =
        "It exits 1 if there is an error. A device's sramecc is taken to be on and its xnack off, unless\n"
        "its name says otherwise. --format also takes github, for annotations, and sarif.\n",
    .examples = "  gfxdump check librocrand.so\n"
                "  gfxdump check --device gfx1030,mi250x librocrand.so\n"
                "  gfxdump check --strict --ignore '*-spills' --format github librocrand.so\n",
    .write_more_help = write_rules,
};
