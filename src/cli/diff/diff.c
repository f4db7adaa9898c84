/* `diff`: both sides are read into one inventory, then paired, compared and written. */
#include "cli/diff/diff.h"

#include "cli/commands.h"

static bool parse_usage(const cli_options *options, gfxd_gates *gates, gfxd_error *err) {
    const cli_strings inputs = options->inputs;
    if (inputs.count != GFXD_SIDES)
        return gfxd_fail(err, GFXD_NO_OFFSET, "'diff' needs two inputs, OLD and NEW, but got %zu",
                         inputs.count);
    if (strcmp(inputs.items[GFXD_OLD], "-") == 0 && strcmp(inputs.items[GFXD_NEW], "-") == 0)
        return gfxd_fail(err, GFXD_NO_OFFSET, "only one of OLD and NEW can be standard input");
    for (size_t i = 0; i < options->fail_on.count; i++)
        gfxd_gates_add(gates, options->fail_on.items[i], err);
    return !gfxd_failed(err);
}

/* Kernels that -k leaves out are paired too, since they tell which translation unit is which. */
static gfxd_pairs selected_pairs(cli_diff_state *diff) {
    const gfxd_pairs all = gfxd_pair_kernels(&diff->inventory, &diff->err);
    if (cli_diff_select_renamed(diff, all) && diff->options->shows_code)
        cli_diff_hash_code(diff);
    gfxd_pairs selected = {all.items, 0};
    for (size_t i = 0; i < all.count; i++)
        if (cli_diff_selects(diff, gfxd_pair_latest(&all.items[i])))
            selected.items[selected.count++] = all.items[i];
    return selected;
}

/* Returns false if there was nothing to compare. */
static bool compare(cli_diff_state *diff) {
    const cli_diff_side *old = &diff->sides[GFXD_OLD], *new = &diff->sides[GFXD_NEW];
    const bool has_kernels = diff->inventory.sides[GFXD_OLD].count || diff->inventory.sides[GFXD_NEW].count;
    if (old->is_unreadable || new->is_unreadable || gfxd_failed(&diff->err))
        return false;
    if (!has_kernels && (!diff->run->images_taken || !old->has_code || !new->has_code))
        return false;
    if (!cli_diff_select_kernels(diff))
        return false;
    if (diff->options->shows_code)
        cli_diff_hash_code(diff);
    const gfxd_pairs pairs = selected_pairs(diff);
    if (gfxd_failed(&diff->err) ||
        !gfxd_compare_pairs(&diff->comparison, pairs, &diff->inventory.arena, &diff->err))
        return false;
    if (diff->options->shows_code)
        cli_diff_keep_code(diff);
    return true;
}

static const char *plural(size_t count) {
    return count == 1 ? "" : "s";
}

static void say_unknowns(const gfxd_comparison *c) {
    for (gfxd_measure_id id = 0; id < GFXD_MEASURE_COUNT; id++) {
        const gfxd_measure *measure = &gfxd_measures[id];
        const size_t one_sided = c->measures[id].one_sided, unknown = c->measures[id].unknown;
        if (one_sided && (c->gates.chosen >> id & 1))
            cli_say("--fail-on %s cannot judge %zu kernel%s: only one side gives the %s", measure->gate,
                    one_sided, plural(one_sided), measure->label);
        if (unknown)
            cli_say("--fail-on %s cannot judge %zu kernel%s: neither side gives the %s", measure->gate,
                    unknown, plural(unknown), measure->label);
    }
    if (c->without_triton_count)
        cli_say("the baseline lacks the LDS that Triton gives %zu kernel%s, so that is not compared, and "
                "occupancy is the compiler's figure; write the baseline again",
                c->without_triton_count, plural(c->without_triton_count));
    if (c->ambiguous_count)
        cli_say("--fail-on cannot tell what %zu added overload%s replaced, and compares with the worst of "
                "the removed ones",
                c->ambiguous_count, plural(c->ambiguous_count));
}

static void say_gates(const gfxd_comparison *c) {
    static const char *const causes[GFXD_CAUSE_COUNT] = {
        [GFXD_GOT_WORSE] = "got worse in",
        [GFXD_CAME_WITH_COST] = "came with",
        [GFXD_LOST_FIGURE] = "lost the figure for",
        [GFXD_BEHIND_OVERLOADS] = "did worse than every removed overload in",
        [GFXD_LOST_DEVICES] = "removed for some settings of xnack or sramecc"};
    say_unknowns(c);
    for (gfxd_measure_id id = 0; id < GFXD_MEASURE_COUNT; id++)
        for (gfxd_cause cause = 0; cause < GFXD_CAUSE_COUNT; cause++) {
            const gfxd_measure *measure = &gfxd_measures[id];
            const size_t count = c->measures[id].tripped[cause];
            if (count && id == GFXD_MEASURE_PRESENCE)
                cli_say("--fail-on %s: %zu kernel%s %s", measure->gate, count, plural(count),
                        cause == GFXD_GOT_WORSE ? "removed" : causes[cause]);
            else if (count)
                cli_say("--fail-on %s: %zu kernel%s %s %s", measure->gate, count, plural(count),
                        causes[cause], measure->label);
        }
    gfxd_measure_set unjudged = c->unjudged;
    for (const char *gate; (gate = gfxd_next_gate(&unjudged));)
        cli_say("--fail-on %s fails, because it could compare no kernel", gate);
}

/* With a gate, a mistyped -t or -k would leave kernels unwatched for good. */
static bool lacks_answer(cli_diff_state *diff) {
    for (size_t i = 0; i < diff->options->targets.count; i++)
        diff->has_idle_pattern |= !diff->run->selection.target_matched[i];
    return !diff->sides[GFXD_OLD].has_code || !diff->sides[GFXD_NEW].has_code || diff->comparison.unjudged ||
           (diff->comparison.gates.chosen && diff->has_idle_pattern);
}

int cli_diff(const cli_options *options) {
    cli_diff_state diff = {options, *options};
    if (!parse_usage(options, &diff.comparison.gates, &diff.err)) {
        cli_say("%s; see 'gfxdump diff --help'", diff.err.what);
        return CLI_EXIT_TROUBLE;
    }
    diff.walking.inputs.count = diff.walking.kernels.count = 0;
    diff.run = cli_run_start(&diff.walking);
    if (!diff.run)
        return CLI_EXIT_TROUBLE;
    diff.run->console.outlasts_reader = true;
    cli_diff_read_sides(&diff);
    const bool compared = compare(&diff);
    diff.run->lacks_answer = !compared || lacks_answer(&diff);
    diff.run->troubled |= gfxd_failed(&diff.err);
    if (options->format == CLI_JSON || options->format == CLI_CSV)
        cli_diff_as_rows(&diff);
    else if (compared)
        (options->format == CLI_MARKDOWN ? cli_diff_as_markdown : cli_diff_as_text)(&diff);
    if (gfxd_failed(&diff.err))
        cli_run_fail(diff.run, "%s", diff.err.what);
    cli_console_make_way(&diff.run->console);
    say_gates(&diff.comparison);

    for (size_t i = 0; i < GFXD_SIDES; i++)
        cli_files_free(&diff.sides[i].files);
    gfxd_source_release(diff.texts);
    gfxd_arena_free(&diff.differ.arena);
    gfxd_arena_free(&diff.inventory.arena);
    const int status = cli_run_end(diff.run);
    return status == CLI_EXIT_DONE && diff.comparison.tripped_count ? CLI_EXIT_NO : status;
}
