/* `check`: each image's findings as they come, and then those about devices. */
#include "analysis/check.h"
#include "cli/check/devices.h"
#include "cli/commands.h"
#include "cli/kernels/launch.h"

typedef struct {
    cli_findings findings;
    cli_devices devices;
    uint64_t images, kernels;
} checking;

/* A job's result. */
typedef struct {
    cli_job *job;
    gfxd_out *out;
    gfxd_kernel_list kernels;
    gfxd_finding *kept; /* until it is the job's turn */
    size_t kept_count;
} image_check;

static bool is_selected(void *context, gfxd_text name) {
    return cli_run_selects(((const image_check *)context)->job->run, name);
}

static void find_launches(void *context, gfxd_kernel_list kernels) {
    cli_find_launches(((const image_check *)context)->job, kernels);
}

static void write_finding(void *context, const gfxd_finding *finding) {
    const image_check *c = context;
    const gfxd_image *image = c->job->image;
    const cli_finding_place place = {image->file,   image->member,   gfxd_image_target(image),
                                     image->bundle, image->embedded, image->in_file};
    cli_findings_write(&((checking *)c->job->context)->findings, c->out, &place, finding);
}

static void keep_finding(void *context, const gfxd_finding *finding) {
    image_check *c = context;
    gfxd_arena *arena = &c->job->elf.arena;
    gfxd_finding *kept = gfxd_arena_grow(arena, c->kept, c->kept_count, sizeof *kept, &c->job->err);
    if (!kept)
        return;
    c->kept = kept;
    kept += c->kept_count++;
    *kept = *finding;
    kept->kernel = gfxd_text_copy(finding->kernel, arena, &c->job->err);
    kept->message = gfxd_text_copy(gfxd_text_of(finding->message), arena, &c->job->err).data;
    kept->way_out = gfxd_text_copy(gfxd_text_of(gfxd_way_out(finding)), arena, &c->job->err).data;
}

static void check_image(cli_job *job, gfxd_out *out) {
    image_check *c = job->result = gfxd_arena_alloc(&job->elf.arena, 1, sizeof *c, &job->err);
    if (!c)
        return;
    *c = (image_check){job, out};
    gfxd_finding_visitor *visit = job->run->options->format == CLI_SARIF ? keep_finding : write_finding;
    c->kernels = gfxd_check_image(&(gfxd_check){job->image, &job->elf, is_selected, visit, c, find_launches},
                                  &job->err);
}

static void count_image(cli_job *job) {
    checking *c = job->context;
    image_check *result = job->result;
    if (!result)
        return;
    result->out = &job->run->console.out;
    for (size_t i = 0; i < result->kept_count; i++)
        write_finding(result, &result->kept[i]);
    const gfxd_kernel_list *kernels = &result->kernels;
    cli_say_launch_fault(job, *kernels);
    c->images++;
    for (size_t i = 0; i < kernels->count; i++)
        c->kernels += cli_run_selects(job->run, kernels->items[i].name);
    cli_devices_add(&c->devices, job->run, job->image, &job->elf, *kernels, &job->err);
}

static void note_damage(void *context, const char *file, const gfxd_problem *problem) {
    checking *c = context;
    cli_devices_add_damage(&c->devices, file, problem);
    cli_findings_add_damage(&c->findings, file, problem);
}

static size_t count_of(const checking *c, gfxd_severity severity) {
    return atomic_load(&c->findings.counts[severity]);
}

static void write_summary(const checking *c, gfxd_out *out) {
    gfxd_out_string(out, cli_run_is_complete(c->findings.table.run) ? "" : "incomplete: ");
    for (gfxd_severity severity = GFXD_ERROR; severity < GFXD_SEVERITY_COUNT; severity++) {
        gfxd_out_string(out, severity ? ", " : "");
        cli_write_count(out, count_of(c, severity), gfxd_severity_name(severity));
    }
    gfxd_out_string(out, " in ");
    cli_write_count(out, c->kernels, "kernel");
    gfxd_out_string(out, " of ");
    cli_write_count(out, c->images, "image");
    gfxd_out_char(out, '\n');
}

static int run_checks(checking *c, const cli_options *options) {
    cli_run *run = cli_run_start(options);
    if (!run)
        return CLI_EXIT_TROUBLE;
    run->walk.leaves_ids_alone = run->console.outlasts_reader = true;
    run->on_damage = (cli_damage_visitor){note_damage, c};
    cli_findings_begin(&c->findings, run);
    cli_run_jobs(run, (cli_work){check_image, count_image, c, CLI_ALL_IMAGES});
    cli_devices_judge(&c->devices, &c->findings);
    cli_findings_end(&c->findings);
    const size_t failures = count_of(c, GFXD_ERROR) + (options->is_strict ? count_of(c, GFXD_WARNING) : 0);
    if (options->format == CLI_TEXT &&
        count_of(c, GFXD_ERROR) + count_of(c, GFXD_WARNING) + count_of(c, GFXD_NOTE))
        gfxd_out_char(cli_run_out(run), '\n');
    cli_devices_write_matrix(&c->devices, run);
    if (options->format == CLI_JSON)
        cli_run_json_close(run);
    if (options->format == CLI_TEXT && c->images)
        write_summary(c, cli_run_out(run));
    const int status = cli_run_end(run);
    return status == CLI_EXIT_DONE && failures ? CLI_EXIT_NO : status;
}

int cli_check(const cli_options *options) {
    checking c = {.images = 0};
    const bool is_sound =
        cli_findings_choose(&c.findings, options) && cli_devices_choose(&c.devices, options);
    const int status = is_sound ? run_checks(&c, options) : CLI_EXIT_TROUBLE;
    cli_devices_free(&c.devices);
    return status;
}

void cli_check_help(gfxd_out *out) {
    gfxd_out_string(out, "\nRules:\n");
    for (const gfxd_rule *rule = gfxd_rules; rule < gfxd_rules + GFXD_RULE_COUNT; rule++)
        gfxd_out_format(out, "  %-7s %-25s %s\n", gfxd_severity_name(rule->severity), rule->name,
                        rule->summary);
}
