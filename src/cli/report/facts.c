/* A report's images, findings and kernels. */
#include "analysis/check.h"
#include "analysis/weight.h"
#include "cli/kernels/launch.h"
#include "cli/kernels/row.h"
#include "cli/report/report.h"
#include "kernel/demangle.h"

typedef struct {
    cli_job *job;
    gfxd_out *out;
    gfxd_kernel_list kernels;
    gfxd_intern_table troubled; /* the names of those with an error or a warning */
} survey;

static void write_string(gfxd_out *out, const char *string) {
    cli_record_text(out, gfxd_text_of(string ? string : ""));
}

static bool is_selected(void *context, gfxd_text name) {
    return cli_run_selects(((const survey *)context)->job->run, name);
}

static void find_launches(void *context, gfxd_kernel_list kernels) {
    cli_find_launches(((const survey *)context)->job, kernels);
}

static void write_finding(void *context, const gfxd_finding *finding) {
    survey *s = context;
    cli_record_begin(s->out, "finding");
    cli_record_number(s->out, finding->rule);
    cli_record_text(s->out, finding->kernel);
    write_string(s->out, finding->message);
    write_string(s->out, finding->way_out);
    cli_record_end(s->out);
    if (gfxd_rules[finding->rule].severity != GFXD_NOTE)
        gfxd_intern(&s->troubled, finding->kernel, &s->job->elf.arena, &s->job->err);
}

static void survey_image(cli_job *job, gfxd_out *out) {
    const gfxd_image *image = job->image;
    uint64_t bytes[GFXD_USE_COUNT];
    gfxd_weigh(&job->elf, bytes);
    cli_record_begin(out, "image");
    write_string(out, image->file);
    write_string(out, image->member);
    cli_record_number(out, image->bundle);
    write_string(out, gfxd_target_name(&image->target));
    write_string(out, image->target.processor ? image->target.processor->products : NULL);
    cli_record_number(out, image->range.size);
    for (gfxd_use use = GFXD_FOR_CODE; use < GFXD_FOR_OTHER; use++)
        cli_record_number(out, bytes[use]);
    cli_record_end(out);
    survey *s = job->result = gfxd_arena_alloc(&job->elf.arena, 1, sizeof *s, &job->err);
    if (!s)
        return;
    *s = (survey){job, out};
    s->kernels = gfxd_check_image(
        &(gfxd_check){image, &job->elf, is_selected, write_finding, s, find_launches}, &job->err);
}

/* Names are long and come again for each target, so each is written once and then goes by its number. */
static uint64_t number_of_name(cli_report_state *report, gfxd_text name, gfxd_error *err) {
    gfxd_out *out = &report->run->console.out;
    const size_t known = report->names.count;
    const gfxd_interned *interned = gfxd_intern(&report->names, name, &report->arena, err);
    if (report->names.count > known) {
        char buffer[GFXD_DEMANGLED_MAX];
        cli_record_begin(out, "name");
        cli_record_text(out, name);
        cli_record_text(out, gfxd_demangle(name, buffer));
        cli_record_end(out);
    }
    return interned ? interned->number : GFXD_UNKNOWN;
}

static void write_kernel(const cli_report_state *report, const gfxd_kernel *kernel, uint64_t name) {
    gfxd_out *out = &report->run->console.out;
    const gfxd_launch launch = report->run->options->launch;
    const gfxd_stated_occupancy o = cli_kernel_occupancy(kernel, launch, true);
    const gfxd_occupancy whole = gfxd_occupancy_of(kernel, launch);
    const gfxd_triton_launch *triton = &kernel->footprint.triton;
    cli_record_begin(out, "kernel");
    cli_record_number(out, name);
    cli_record_number(out, o.quarters);
    write_string(out, o.limiter);
    cli_record_number(out, o.block_size);
    write_string(out, gfxd_next_step(kernel, launch).text);
    cli_record_number(out, whole.is_upper_bound);
    cli_record_number(out, whole.launch.lds_source == GFXD_LDS_OF_UNKNOWN_SIZE ? GFXD_UNKNOWN
                                                                               : whole.launch.dynamic_lds);
    cli_record_number(out, gfxd_kernel_arch_vgprs(kernel));
    cli_record_number(out, triton->num_warps);
    cli_record_number(out, triton->num_stages);
    for (size_t i = 0; i < GFXD_KERNEL_PROPERTY_COUNT; i++)
        cli_record_number(out, kernel->value[i]);
    cli_record_end(out);
}

/* An error or a warning comes first, and then the most VGPRs. */
static uint64_t interest_of(survey *s, const gfxd_kernel *kernel, size_t troubled_count) {
    const gfxd_interned *name = gfxd_intern(&s->troubled, kernel->name, &s->job->elf.arena, &s->job->err);
    const uint64_t vgprs = kernel->value[GFXD_KERNEL_VGPRS];
    return (uint64_t)(name && name->number < troubled_count) << 32 | (vgprs < UINT32_MAX ? vgprs : 0);
}

static void write_kernels(cli_job *job) {
    cli_report_state *report = job->context;
    survey *s = job->result;
    const size_t troubled_count = s ? s->troubled.count : 0;
    if (s)
        cli_say_launch_fault(job, s->kernels);
    for (size_t i = 0; s && i < s->kernels.count; i++) {
        const gfxd_kernel *kernel = &s->kernels.items[i];
        const uint64_t name = cli_run_selects(job->run, kernel->name)
                                  ? number_of_name(report, kernel->name, &job->err)
                                  : GFXD_UNKNOWN;
        if (name == GFXD_UNKNOWN)
            continue;
        write_kernel(report, kernel, name);
        const uint64_t size = kernel->value[GFXD_KERNEL_CODE_BYTES];
        if (kernel->function && size && size != GFXD_UNKNOWN)
            cli_shortlist_add(&report->shortlist,
                              &(cli_listed_kernel){job->image, report->images, report->kernels,
                                                   kernel->function->section, kernel->function->value, size,
                                                   interest_of(s, kernel, troubled_count)},
                              &job->err);
        report->kernels++;
    }
    report->images++;
}

static void write_damage(void *out, const char *file, const gfxd_problem *problem) {
    cli_record_begin(out, "damage");
    write_string(out, file);
    write_string(out, problem->member);
    write_string(out, problem->place.text);
    write_string(out, problem->err->what);
    cli_record_end(out);
}

static void write_tables(const cli_report_state *report, gfxd_out *out) {
    const cli_options *options = report->run->options;
    cli_record_begin(out, "about");
    write_string(out, gfxd_version());
    cli_record_number(out, report->shortlist.budget);
    for (size_t i = 0; i < options->inputs.count; i++)
        write_string(out, options->inputs.items[i]);
    cli_record_end(out);
    cli_record_begin(out, "properties");
    for (gfxd_kernel_property i = GFXD_KERNEL_ADDRESS; (int)i < GFXD_KERNEL_PROPERTY_COUNT; i++)
        write_string(out, cli_kernel_property_key(i));
    cli_record_end(out);
    for (const gfxd_rule *rule = gfxd_rules; rule < gfxd_rules + GFXD_RULE_COUNT; rule++) {
        cli_record_begin(out, "rule");
        write_string(out, rule->name);
        write_string(out, gfxd_severity_name(rule->severity));
        write_string(out, rule->summary);
        write_string(out, rule->way_out);
        cli_record_end(out);
    }
}

void cli_report_write_facts(cli_report_state *report) {
    cli_run *run = report->run;
    write_tables(report, cli_run_out(run));
    run->walk.leaves_ids_alone = true;
    run->on_damage = (cli_damage_visitor){write_damage, cli_run_out(run)};
    cli_run_jobs(run, (cli_work){survey_image, write_kernels, report, CLI_ALL_IMAGES});
    cli_shortlist_close(&report->shortlist);
}
