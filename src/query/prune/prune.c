/* `prune`: a copy of one file with the GPU code for only some devices. --keep fills the list that -t does. */
#include "cli/prune/prune.h"

#include "cli/commands.h"

static void on_problem(void *context, const gfxd_problem *problem) {
    cli_run *run = context;
    run->troubled |= !problem->is_warning;
    cli_run_say_problem(run, run->file->path, problem);
}

static bool is_usable(cli_run *run) {
    const cli_file *file = run->files.items;
    if (!run->options->targets.count)
        cli_run_fail(run, "'prune' needs --keep ID; see 'gfxdump prune --help'");
    else if (run->options->inputs.count != 1 || run->files.count != 1 || file->searched)
        cli_run_fail(run, "'prune' takes one file, and no directory");
    else if (file->image)
        cli_run_fail(run, "'prune' takes a whole file, and no single image");
    return !run->troubled && (!run->options->output || cli_prune_may_write(run));
}

/* A name that is neither a device nor a target of the input is a mistake, whatever is allowed. */
static bool names_are_known(cli_run *run, const gfxd_prune_plan *plan) {
    for (size_t i = 0; i < plan->saving_count; i++) {
        cli_selects_target(&run->selection, &plan->savings[i].target);
        run->images_seen += plan->savings[i].images;
    }
    bool are_known = true;
    for (size_t i = 0; i < run->options->targets.count; i++) {
        const gfxd_requested_target *requested = &plan->requested[i];
        run->selection.target_matched[i] =
            requested->is_served || (requested->device_count && run->options->allows_missing);
        are_known &= requested->is_served || requested->device_count;
    }
    return are_known;
}

static void carry_out(cli_run *run, const gfxd_prune_plan *plan, uint64_t input_size) {
    const cli_options *options = run->options;
    gfxd_error nothing = {0};
    if (!plan->saving_count && !gfxd_fail(&nothing, GFXD_NO_OFFSET, "no GPU code found"))
        on_problem(run, &(gfxd_problem){true, .err = &nothing});
    const bool is_known = names_are_known(run, plan) && plan->saving_count,
               is_allowed = is_known && (!plan->gap_count || options->allows_missing);
    if (is_known)
        cli_prune_say_gaps(run, plan);
    if (is_known && !is_allowed)
        cli_say("%s; --allow-missing accepts the loss",
                options->is_dry_run ? "nothing would be written" : "nothing is written");
    const bool is_written = is_allowed && !options->is_dry_run && cli_prune_write(run, plan);
    run->images_taken = is_allowed;
    if (is_written || (is_known && options->is_dry_run) || options->format != CLI_TEXT)
        cli_prune_summary(run, plan, input_size, is_written);
}

static void prune(cli_run *run) {
    const cli_options *options = run->options;
    const gfxd_prune_options wanted = {options->targets.items,
                                       options->targets.count,
                                       options->strips_debug,
                                       options->compresses,
                                       options->walk.limits,
                                       on_problem,
                                       run};
    gfxd_error err = {0};
    run->file = run->files.items;
    const gfxd_range input = cli_file_open(run->files.items, &err);
    gfxd_prune_plan plan = {0};
    if (gfxd_failed(&err))
        on_problem(run, &(gfxd_problem){.err = &err});
    else if (gfxd_prune(&plan, input, &wanted))
        carry_out(run, &plan, input.size);
    gfxd_prune_free(&plan);
    gfxd_source_release(input.source);
}

int cli_prune(const cli_options *options) {
    cli_run *run = cli_run_start(options);
    if (!run)
        return CLI_EXIT_TROUBLE;
    if (is_usable(run))
        prune(run);
    return cli_run_end(run);
}
