#include "query/prune/prune.h"

#include "query/prune/output.h"
#include "query/prune/summary.h"
#include "query/shared_options.h"

typedef struct {
    const char *output;
    gfxd_strings keep;
    bool strips_debug, compresses, allows_missing, is_dry_run;
} prune_options;

static void on_problem(void *context, const gfxd_problem *problem) {
    gfxd_run *run = context;
    run->troubled |= !problem->is_warning;
    gfxd_run_say_problem(run, run->file->path, problem);
}

static bool is_usable(gfxd_run *run) {
    const gfxd_file *file = run->files.items;
    const char *output = ((const prune_options *)run->options)->output;
    if (run->scope->inputs.count != 1 || run->files.count != 1 || file->searched)
        gfxd_run_fail(run, "'prune' takes one file, and no directory");
    else if (file->image)
        gfxd_run_fail(run, "'prune' takes a whole file, and no single image");
    return !run->troubled && (!output || gfxd_prune_may_write(run, output));
}

/* A name that is neither a device nor a target of the input is a mistake, whatever is allowed. */
static bool names_are_known(gfxd_run *run, const gfxd_prune_plan *plan) {
    const prune_options *options = run->options;
    for (size_t i = 0; i < plan->saving_count; i++) {
        gfxd_selects_target(&run->selection, &plan->savings[i].target);
        run->images_seen += plan->savings[i].images;
    }
    bool are_known = true;
    for (size_t i = 0; i < options->keep.count; i++) {
        const gfxd_requested_target *requested = &plan->requested[i];
        run->selection.target_matched[i] =
            requested->is_served || (requested->device_count && options->allows_missing);
        are_known &= requested->is_served || requested->device_count;
    }
    return are_known;
}

static void carry_out(gfxd_run *run, const gfxd_prune_plan *plan, uint64_t input_size) {
    const prune_options *options = run->options;
    gfxd_error nothing = {0};
    if (!plan->saving_count && !gfxd_fail(&nothing, GFXD_NO_OFFSET, "no GPU code found"))
        on_problem(run, &(gfxd_problem){true, .err = &nothing});
    const bool is_known = names_are_known(run, plan) && plan->saving_count,
               is_allowed = is_known && (!plan->gap_count || options->allows_missing);
    if (is_known)
        gfxd_prune_say_gaps(run, plan);
    if (is_known && !is_allowed)
        gfxd_run_say(run, "%s; --allow-missing accepts the loss",
                     options->is_dry_run ? "nothing would be written" : "nothing is written");
    const bool is_written =
        is_allowed && !options->is_dry_run && gfxd_prune_write(run, plan, options->output);
    run->images_taken = is_allowed;
    if (is_written || (is_known && options->is_dry_run) || !run->view->is_for_people)
        gfxd_prune_yield(run, plan, input_size, options->output, is_written);
}

static void prune(gfxd_run *run) {
    const prune_options *options = run->options;
    const gfxd_prune_options wanted = {options->keep.items,
                                       options->keep.count,
                                       options->strips_debug,
                                       options->compresses,
                                       run->scope->walk.limits,
                                       on_problem,
                                       run};
    gfxd_error err = {0};
    run->file = run->files.items;
    const gfxd_range input = gfxd_file_open(run->files.items, &err);
    gfxd_prune_plan plan = {0};
    if (gfxd_failed(&err))
        on_problem(run, &(gfxd_problem){.err = &err});
    else if (gfxd_prune(&plan, input, &wanted))
        carry_out(run, &plan, input.size);
    gfxd_prune_free(&plan);
    gfxd_source_release(input.source);
}

static void answer(gfxd_run *run) {
    if (is_usable(run))
        prune(run);
}

/* The run then names those of --keep that match nothing, as it does for -t. */
static void prepare(void *given, gfxd_scope *scope, gfxd_error *err) {
    const prune_options *options = given;
    if (!options->output && !options->is_dry_run)
        gfxd_fail(err, GFXD_NO_OFFSET, "'prune' needs -o OUTPUT");
    if (!options->keep.count)
        gfxd_fail(err, GFXD_NO_OFFSET, "'prune' needs --keep ID");
    scope->targets = options->keep;
}

#define AT(member) offsetof(prune_options, member)

static const gfxd_option option_table[] = {
    GFXD_OUTPUT_OPTION(prune_options, output, "FILE"),
    {0, "keep", "ID", "the GPUs to keep code for: gfx1030, gfx90a:xnack-, 'gfx11*', mi300x", AT(keep),
     gfxd_parse_targets},
    {0, "strip-debug", NULL, "remove the debug sections of the code objects too", AT(strips_debug)},
    {0, "compress", NULL, "write zstd bundles, which need ROCm 6.2 or later", AT(compresses)},
    {0, "allow-missing", NULL, "go on if a bundle has nothing for a kept GPU", AT(allows_missing)},
    {0, "dry-run", NULL, "only show what would be saved", AT(is_dry_run)},
    {0},
};

const gfxd_query_type gfxd_prune_query = {
    "prune",
    "a smaller copy, with the code for only some GPUs",
    option_table,
    sizeof(prune_options),
    {&gfxd_savings_table, &gfxd_prune_summary_table},
    prepare,
    answer,
    .without = {"target", "kernel", "scan"},
    .operands = "-o OUTPUT INPUT",
    .details =
        "It takes one bundle, host object, static library, shared library or program, and keeps what the\n"
        "runtime could choose for each GPU: its feature variants, its generic target, and SPIR-V where\n"
        "nothing else serves. The input is never changed. No result has been run on a GPU.\n",
    .examples = "  gfxdump prune --keep gfx1030 -o librocrand-gfx1030.so librocrand.so\n"
                "  gfxdump prune --keep mi250x,gfx1030 --strip-debug --dry-run librocrand.so\n",
};
