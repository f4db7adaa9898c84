#include "cli/diff/wording.h"

#include "base/escape.h"

#include <inttypes.h>
#include <stdio.h>

const cli_verdict_words cli_verdicts[GFXD_VERDICT_COUNT] = {
    [GFXD_WORSE] = {"worse", "changed", CLI_RED},     [GFXD_REMOVED] = {"removed", "removed", CLI_YELLOW},
    [GFXD_DIFFERENT] = {"different", "changed"},      [GFXD_ADDED] = {"added", "added"},
    [GFXD_BETTER] = {"better", "changed", CLI_GREEN}, [GFXD_UNCHANGED] = {"unchanged"},
};

const char *const cli_total_headings[CLI_TOTAL_CELLS] = {"TOTAL", "OLD", "NEW", "WORSE", "BETTER"};

/* As in "1.5", "512 B" or "unknown". */
static cli_amount figure(gfxd_measure_id id, uint64_t value) {
    cli_amount amount = {"unknown"};
    if (value == GFXD_UNKNOWN)
        return amount;
    if (id == GFXD_MEASURE_DYNAMIC_STACK)
        return value ? (cli_amount){"yes"} : (cli_amount){"no"};
    if (id == GFXD_MEASURE_OCCUPANCY)
        (void)snprintf(amount.text, sizeof amount.text, "%g", (double)value / (double)GFXD_QUARTERS);
    else
        (void)snprintf(amount.text, sizeof amount.text, "%" PRIu64 "%s", value,
                       gfxd_measures[id].is_bytes ? " B" : "");
    return amount;
}

static bool counts_agprs(const gfxd_record *record) {
    const uint64_t arch = record->occupancy.details.arch_vgprs;
    return arch != GFXD_UNKNOWN && arch != record->value[GFXD_KERNEL_VGPRS];
}

/* For one kernel, both are the same record. */
static const char *label_of(gfxd_measure_id id, const gfxd_record *old, const gfxd_record *new) {
    return id == GFXD_MEASURE_VGPRS && (counts_agprs(old) || counts_agprs(new)) ? "VGPRs + AGPRs"
                                                                                : gfxd_measures[id].label;
}

static const char *bound_of(gfxd_measure_id id, const gfxd_record *record, uint64_t value) {
    return id == GFXD_MEASURE_OCCUPANCY && value != GFXD_UNKNOWN &&
                   record->occupancy.details.is_upper_bound == 1
               ? "at most "
               : "";
}

static void write_own_figures(const gfxd_record *record, gfxd_out *out) {
    static const gfxd_measure_set left_out =
        1U << GFXD_MEASURE_PRESENCE | 1U << GFXD_MEASURE_SGPRS | 1U << GFXD_MEASURE_AGPRS;
    const char *comma = "";
    for (gfxd_measure_id id = 0; id < GFXD_MEASURE_COUNT; id++) {
        const uint64_t value = gfxd_measure_of(id, record);
        if (!gfxd_measures[id].gate || (left_out >> id & 1) || !value || value == GFXD_UNKNOWN)
            continue;
        gfxd_out_format(out, "%s%s %s%s", comma, label_of(id, record, record), bound_of(id, record, value),
                        figure(id, value).text);
        comma = ", ";
    }
    gfxd_out_string(out, *comma ? "" : "no figures");
}

void cli_diff_write_figures(const gfxd_change *change, cli_diff_style style, gfxd_out *out) {
    const gfxd_record *old = change->pair.of[GFXD_OLD], *new = change->pair.of[GFXD_NEW];
    if (!old || !new) {
        write_own_figures(gfxd_pair_latest(&change->pair), out);
        return;
    }
    const char *comma = "";
    for (gfxd_measure_id id = 0; id < GFXD_MEASURE_COUNT; id++) {
        if (!(change->differing >> id & 1))
            continue;
        const gfxd_figures f = gfxd_figures_of(id, &change->pair);
        const uint64_t before = f.of[GFXD_OLD], after = f.of[GFXD_NEW];
        const bool is_worse = change->worse >> id & 1;
        gfxd_out_format(out, "%s%s%s %s%s %s %s%s", comma, is_worse ? style.on : "", label_of(id, old, new),
                        bound_of(id, old, before), figure(id, before).text, style.arrow,
                        bound_of(id, new, after), figure(id, after).text);
        if (id == GFXD_MEASURE_CODE && before && before != GFXD_UNKNOWN && after != GFXD_UNKNOWN)
            gfxd_out_format(out, " (%+.1f%%)", 100 * ((double)after - (double)before) / (double)before);
        gfxd_out_string(out, is_worse ? style.off : "");
        comma = ", ";
    }
    if (!*comma)
        gfxd_out_string(out,
                        change->code_differs ? "the same figures, other instructions" : "the same figures");
    if (change->loses_devices)
        gfxd_out_string(out, "; some devices no longer load it");
}

bool cli_diff_needs_configuration(const gfxd_change *change) {
    const gfxd_record *record = gfxd_pair_latest(&change->pair);
    return gfxd_is_configured(record) && (record->name_repeats || gfxd_pair_is_reconfigured(&change->pair));
}

static void write_settings(const gfxd_record *record, gfxd_out *out) {
    const gfxd_row_details *details = &record->occupancy.details;
    gfxd_out_format(out, "num_warps %" PRIu64, details->num_warps);
    if (details->num_stages != GFXD_UNKNOWN)
        gfxd_out_format(out, ", num_stages %" PRIu64, details->num_stages);
}

void cli_diff_write_configuration(const gfxd_change *change, gfxd_out *out) {
    gfxd_out_string(out, "with ");
    write_settings(gfxd_pair_latest(&change->pair), out);
    if (!gfxd_pair_is_reconfigured(&change->pair))
        return;
    gfxd_out_string(out, " (was ");
    write_settings(change->pair.of[GFXD_OLD], out);
    gfxd_out_char(out, ')');
}

const cli_doubt_words cli_doubts[GFXD_DOUBT_COUNT] = {
    [GFXD_LACKS_TRITON] = {"the baseline lacks the LDS that Triton gives",
                           ", so occupancy and LDS are not judged there; write the baseline again"},
    [GFXD_OTHER_LAUNCH] = {"occupancy is not judged for",
                           " whose figures are for different launches; if a baseline was written with "
                           "another --block-size or --dynamic-lds, give the same, or else write it again"},
    [GFXD_BOUNDS_BY_LDS] =
        {"only upper bounds of occupancy, and only static LDS, were compared for",
         " with dynamic LDS of unknown size; --dynamic-lds, or Triton's JSON beside the kernel, settles it"},
    [GFXD_OTHER_BOUNDS] = {"only upper bounds of occupancy were compared for",
                           " using a feature whose cost is not worked out"},
};

void cli_diff_write_gates(gfxd_measure_set set, gfxd_out *out) {
    const char *comma = "";
    for (const char *gate; (gate = gfxd_next_gate(&set)); comma = ", ")
        gfxd_out_format(out, "%s%s", comma, gate);
}

void cli_diff_write_counts(const cli_diff_state *diff, gfxd_out *out) {
    const gfxd_comparison *c = &diff->comparison;
    const bool is_complete = cli_run_is_complete(diff->run);
    gfxd_out_string(out, is_complete ? "" : "incomplete: ");
    if (!c->change_count && !is_complete) {
        gfxd_out_format(out, "%zu %s", c->verdicts[GFXD_UNCHANGED], cli_verdicts[GFXD_UNCHANGED].word);
        return;
    }
    if (!c->change_count) {
        gfxd_out_format(out, "no changes in the figures%s of ",
                        diff->options->shows_code ? " or the code" : "");
        cli_write_count(out, c->verdicts[GFXD_UNCHANGED], "kernel");
        return;
    }
    const char *comma = "";
    for (size_t i = 0; i < GFXD_VERDICT_COUNT; i++)
        if (c->verdicts[i]) {
            gfxd_out_format(out, "%s%zu %s", comma, c->verdicts[i], cli_verdicts[i].word);
            comma = ", ";
        }
}

bool cli_diff_total(const cli_diff_state *diff, gfxd_measure_id id, cli_amount cells[CLI_TOTAL_CELLS]) {
    const gfxd_measure *measure = &gfxd_measures[id];
    const gfxd_measure_tally *tally = &diff->comparison.measures[id];
    const size_t counts[] = {tally->worse, tally->better};
    (void)snprintf(cells[0].text, sizeof cells->text, "%s", measure->label);
    for (size_t i = 0; i < GFXD_SIDES; i++) {
        cells[1 + i] = measure->is_summed ? figure(id, tally->sum[i]) : (cli_amount){""};
        cells[3 + i] =
            id == GFXD_MEASURE_PRESENCE ? (cli_amount){""} : figure(GFXD_MEASURE_PRESENCE, counts[i]);
    }
    return tally->worse || tally->better ||
           (measure->is_summed && tally->sum[GFXD_OLD] != tally->sum[GFXD_NEW]);
}

bool cli_diff_needs_place(const cli_diff_state *diff, const gfxd_change *change) {
    const gfxd_unit *unit = gfxd_pair_latest(&change->pair)->unit;
    const gfxd_side side = change->pair.of[GFXD_NEW] ? GFXD_NEW : GFXD_OLD;
    const bool has_several_files =
        diff->inventory.sides[side].first->unit->file != diff->inventory.sides[side].last->unit->file;
    const gfxd_record *old = change->pair.of[GFXD_OLD];
    const bool name_repeats = gfxd_pair_latest(&change->pair)->name_repeats || (old && old->name_repeats);
    return unit->file && (name_repeats || unit->member || has_several_files);
}

void cli_diff_write_place(const gfxd_unit *unit, gfxd_out *out) {
    gfxd_out_printable(out, gfxd_text_of(unit->file ? unit->file : "unknown"));
    if (unit->member) {
        gfxd_out_string(out, GFXD_MEMBER_SEPARATOR);
        gfxd_out_printable(out, gfxd_text_of(unit->member));
    }
    if (unit->bundle != GFXD_UNKNOWN)
        gfxd_out_format(out, ", bundle %" PRIu64, unit->bundle);
}
