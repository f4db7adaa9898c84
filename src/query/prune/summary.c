#include "query/prune/summary.h"

#include "kernel/demangle.h"

#include <inttypes.h>

static const gfxd_key saving_keys[] = {
    {GFXD_KEY(gfxd_saving_row, target)},
    {GFXD_KEY(gfxd_saving_row, objects)},
    {GFXD_KEY(gfxd_saving_row, kept_objects)},
    {GFXD_KEY(gfxd_saving_row, bytes)},
    {GFXD_KEY(gfxd_saving_row, kept_bytes)},
    {GFXD_KEY(gfxd_saving_row, saved_bytes)},
    GFXD_END_OF_KEYS,
};

typedef struct {
    gfxd_gap gap;
    const char *keep;
} gap_row;

static const gfxd_key gap_keys[] = {
    {GFXD_KEY_NAMED(gap_row, gap.member, "member")},
    {GFXD_KEY_NAMED(gap_row, gap.bundle, "bundle")},
    {GFXD_KEY(gap_row, keep)},
    {GFXD_KEY_ARRAY(gap_row, gap.kernels, gap.kernel_count, "kernels", GFXD_VALUES(gfxd_text))},
    GFXD_END_OF_KEYS,
};

static const gfxd_key summary_keys[] = {
    {GFXD_KEY(gfxd_prune_summary, file)},
    {GFXD_KEY(gfxd_prune_summary, output)},
    {GFXD_KEY(gfxd_prune_summary, input_bytes)},
    {GFXD_KEY(gfxd_prune_summary, output_bytes)},
    {GFXD_KEY_LIST(gfxd_prune_summary, missing, "missing", GFXD_OBJECTS(gap_keys)),
     .flags = GFXD_ITEM_A_LINE},
    GFXD_END_OF_KEYS,
};

const gfxd_table gfxd_savings_table = {"targets", saving_keys};
const gfxd_table gfxd_prune_summary_table = {"summary", summary_keys, .is_single = true};

/* Returns the number of lines that it took. */
static size_t say_gap(gfxd_run *run, const gfxd_gap *gap) {
    enum { MOST_NAMED = 10, LONGEST_NAME = 100 };
    gfxd_run_say(run, "%s%s%s: bundle %" PRIu64 " has nothing for %s%s", run->file->path,
                 gap->member ? GFXD_MEMBER_SEPARATOR : "", gap->member ? gap->member : "", gap->bundle,
                 gap->requested->name, gap->kernel_count ? ", so these kernels cannot run there:" : "");
    size_t named = 0;
    for (; named < gap->kernel_count && named < MOST_NAMED; named++) {
        char buffer[GFXD_DEMANGLED_MAX];
        const gfxd_text name = gfxd_demangle(gap->kernels[named], buffer);
        gfxd_run_say(run, "  %.*s%s", LONGEST_NAME, name.data, name.size > LONGEST_NAME ? "..." : "");
    }
    if (named < gap->kernel_count)
        gfxd_run_say(run, "  and %zu more; --json names them all", gap->kernel_count - named);
    return 1 + named;
}

void gfxd_prune_say_gaps(gfxd_run *run, const gfxd_prune_plan *plan) {
    enum { ENOUGH_LINES = 20 };
    size_t said = 0;
    for (size_t lines = 0; said < plan->gap_count && lines < ENOUGH_LINES; said++)
        lines += say_gap(run, &plan->gaps[said]);
    if (said < plan->gap_count)
        gfxd_run_say(run, "and %zu more like that; --json lists them all", plan->gap_count - said);
}

static void each_saving(const void *source, gfxd_item_visitor *visitor) {
    const gfxd_prune_plan *plan = source;
    for (size_t i = 0; i < plan->saving_count; i++) {
        const gfxd_target_saving *s = &plan->savings[i];
        gfxd_visit_item(visitor,
                        &(gfxd_saving_row){s->target.id[0] ? s->target.id : NULL, s->images, s->kept_images,
                                           s->bytes, s->kept_bytes, s->bytes - s->kept_bytes});
    }
}

static void each_gap(const void *source, gfxd_item_visitor *visitor) {
    const gfxd_prune_plan *plan = source;
    for (size_t i = 0; i < plan->gap_count; i++)
        gfxd_visit_item(visitor, &(gap_row){plan->gaps[i], plan->gaps[i].requested->name});
}

void gfxd_prune_yield(gfxd_run *run, const gfxd_prune_plan *plan, uint64_t input_size,
                      const char *destination, bool is_written) {
    const gfxd_prune_summary summary = {run->file->path,
                                        destination,
                                        is_written ? destination : NULL,
                                        input_size,
                                        plan->saving_count ? plan->rewrite.output.size : GFXD_UNKNOWN,
                                        {each_gap, plan}};
    gfxd_yield_all(run, &gfxd_savings_table, 0, (gfxd_list){each_saving, plan});
    gfxd_yield_single(run, &gfxd_prune_summary_table, &summary);
}
