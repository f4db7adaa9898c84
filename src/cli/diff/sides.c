/* Reading OLD and NEW. */
#include "cli/diff/diff.h"
#include "cli/kernels/launch.h"
#include "cli/kernels/row.h"
#include "program/kernel_sizes.h"

typedef struct {
    cli_diff_state *diff;
    gfxd_side side;
    uint64_t images;
} reading;

static void find_kernels(cli_job *job, gfxd_out *out) {
    (void)out;
    gfxd_kernel_list *kernels = job->result =
        gfxd_arena_alloc(&job->elf.arena, 1, sizeof *kernels, &job->err);
    if (!kernels)
        return;
    *kernels = gfxd_kernels_load_sized(&job->elf, &job->err);
    cli_find_launches(job, *kernels);
}

static void record_kernels(cli_job *job) {
    reading *r = job->context;
    cli_diff_state *diff = r->diff;
    const gfxd_image *image = job->image;
    const gfxd_kernel_list *kernels = job->result;
    const gfxd_launch launch = diff->sides[r->side].launch;
    const bool writes_rows = diff->options->format == CLI_JSON || diff->options->format == CLI_CSV;
    const gfxd_unit place = {image->file, image->member, gfxd_image_target(image), image->bundle};
    gfxd_record record = {.unit = gfxd_inventory_unit(&diff->inventory, r->side, place, &diff->err),
                          .image = ++r->images};
    if (kernels)
        cli_say_launch_fault(job, *kernels);
    for (; kernels && record.unit && record.index < kernels->count; record.index++) {
        const gfxd_kernel *kernel = &kernels->items[record.index];
        memcpy(record.value, kernel->value, sizeof record.value);
        record.occupancy = cli_kernel_occupancy(kernel, launch, false);
        const gfxd_advice step = writes_rows ? gfxd_next_step(kernel, launch) : (gfxd_advice){""};
        record.occupancy.next_step = step.text[0] ? step.text : NULL;
        gfxd_inventory_add(&diff->inventory, r->side, kernel->name, &record, &diff->err);
    }
}

/* The run is lent the side's files, and counts for that side alone meanwhile. */
static void read_binaries(cli_diff_state *diff, gfxd_side which) {
    cli_run *run = diff->run;
    cli_diff_side *side = &diff->sides[which];
    const cli_files own = run->files;
    const uint64_t seen = run->images_seen, passed = run->images_passed;
    const bool troubled = run->troubled;
    diff->walking.inputs = (cli_strings){&side->input, 1};
    run->files = side->files;
    run->images_seen = run->weight_done = 0;
    run->troubled = false;

    reading r = {diff, which};
    cli_run_jobs(run, (cli_work){find_kernels, record_kernels, &r, CLI_CODE_OBJECTS});
    side->has_code = run->images_seen && (r.images || run->images_passed == passed);
    if (!run->images_seen && !run->troubled && side->is_text)
        cli_run_fail(run,
                     "%s: nor is it a baseline, which is all and only what 'gfxdump kernels --json' writes",
                     cli_diff_name_of(side));
    side->is_unreadable = run->troubled && !diff->inventory.sides[which].count;

    run->files = own;
    run->images_seen += seen;
    run->troubled |= troubled;
}

/* To leave dynamic LDS open is mostly to have none, and kernels for which it is not are seen to one by one.
 */
static bool is_same_launch(gfxd_launch a, gfxd_launch b) {
    return a.block_size == b.block_size && (a.dynamic_lds ? a.dynamic_lds : GFXD_NO_DYNAMIC_LDS) ==
                                               (b.dynamic_lds ? b.dynamic_lds : GFXD_NO_DYNAMIC_LDS);
}

/* Occupancy can be compared only for one launch, so what the options leave open is taken from a baseline. */
static void settle_launch(cli_diff_state *diff) {
    gfxd_launch launch = diff->options->launch;
    for (const cli_diff_side *side = diff->sides; side < diff->sides + GFXD_SIDES; side++) {
        launch.block_size = launch.block_size ? launch.block_size : side->launch.block_size;
        launch.dynamic_lds = launch.dynamic_lds ? launch.dynamic_lds : side->launch.dynamic_lds;
    }
    for (cli_diff_side *side = diff->sides; side < diff->sides + GFXD_SIDES; side++) {
        if (side->has_launch && (side->mixes_launches || !is_same_launch(side->launch, launch))) {
            cli_say("%s was written with another --block-size or --dynamic-lds, so occupancy is compared by "
                    "the compiler's figure, which neither changes",
                    cli_diff_name_of(side));
            diff->comparison.by_compiler_waves = true;
        }
        side->launch = launch;
    }
}

void cli_diff_read_sides(cli_diff_state *diff) {
    for (gfxd_side which = GFXD_OLD; which < GFXD_SIDES; which++) {
        cli_diff_side *side = &diff->sides[which];
        side->input = diff->options->inputs.items[which];
        if (!cli_files_find(&side->files, (cli_strings){&side->input, 1}, &diff->err))
            return;
        cli_diff_read_baseline(diff, which);
    }
    if (diff->sides[GFXD_OLD].is_unreadable || diff->sides[GFXD_NEW].is_unreadable)
        return;
    settle_launch(diff);
    for (gfxd_side which = GFXD_OLD; which < GFXD_SIDES; which++)
        if (!diff->sides[which].is_baseline)
            read_binaries(diff, which);
}
