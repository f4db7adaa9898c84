/* -k for `diff`. A baseline has no symbols to survey beforehand, so each pattern is tried on the names of
 * both sides once they are read, from its strictest meaning to its loosest. */
#include "cli/diff/diff.h"

/* Gives the selected names a value. */
static void mark_names(cli_diff_state *diff, cli_selection *selection) {
    const gfxd_intern_table *names = &diff->inventory.names;
    for (size_t i = 0; i < names->slot_count; i++)
        if (names->slots[i] && cli_selects_kernel(selection, names->slots[i]->text))
            names->slots[i]->value = diff;
}

static gfxd_text without_stars(cli_diff_state *diff, gfxd_text glob) {
    return gfxd_text_copy((gfxd_text){glob.data + 1, glob.size - 2}, &diff->inventory.arena, &diff->err);
}

/* With no file to survey, a selection has each glob between stars. */
static bool select_by(cli_diff_state *diff, cli_selection *selection) {
    cli_kernel_pattern *pattern = selection->kernels;
    const gfxd_text loosest = pattern->text, loosest_compact = pattern->compact;
    if (pattern->is_glob) {
        pattern->text = without_stars(diff, loosest);
        pattern->compact = without_stars(diff, loosest_compact);
    }
    static const unsigned modes[] = {CLI_EXACT_MANGLED, CLI_EXACT_DEMANGLED, CLI_LOOSE};
    for (size_t i = 0; i < GFXD_COUNT(modes) && !pattern->matched; i++) {
        pattern->mode = modes[i];
        mark_names(diff, selection);
    }
    if (pattern->is_glob && !pattern->matched) {
        pattern->text = loosest;
        pattern->compact = loosest_compact;
        mark_names(diff, selection);
    }
    return cli_selection_report(selection);
}

bool cli_diff_select_kernels(cli_diff_state *diff) {
    const cli_strings patterns = diff->options->kernels;
    bool any = !patterns.count;
    cli_console_make_way(&diff->run->console);
    for (size_t i = 0; i < patterns.count; i++) {
        const cli_options one = {.kernels = {patterns.items + i, 1}};
        cli_selection selection = {NULL};
        cli_files none = {0};
        const bool matches = cli_selection_prepare(&selection, &one, &diff->run->walk, &none, &diff->err) &&
                             select_by(diff, &selection);
        any |= matches;
        diff->has_idle_pattern |= !matches;
        cli_files_free(&none);
    }
    /* A name with a build's hash in it stands for the kernel in both builds. */
    for (gfxd_side side = GFXD_OLD; side < GFXD_SIDES && patterns.count; side++)
        for (gfxd_record *r = diff->inventory.sides[side].first; r; r = r->next)
            if (r->name->value)
                r->stable_name->value = diff;
    return any;
}

bool cli_diff_selects(const cli_diff_state *diff, const gfxd_record *record) {
    return !diff->options->kernels.count || record->stable_name->value;
}

bool cli_diff_select_renamed(cli_diff_state *diff, gfxd_pairs pairs) {
    bool any = false;
    for (size_t i = 0; i < pairs.count; i++) {
        const gfxd_pair *pair = &pairs.items[i];
        if (gfxd_pair_is_renamed(pair) &&
            cli_diff_selects(diff, pair->of[GFXD_OLD]) != cli_diff_selects(diff, pair->of[GFXD_NEW])) {
            pair->of[GFXD_OLD]->stable_name->value = pair->of[GFXD_NEW]->stable_name->value = diff;
            any = true;
        }
    }
    return any;
}
