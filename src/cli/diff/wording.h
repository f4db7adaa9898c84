/* The words that text and Markdown have in common. None of them comes from a file. */
#ifndef GFXD_CLI_DIFF_WORDING_H
#define GFXD_CLI_DIFF_WORDING_H

#include "cli/diff/diff.h"

typedef struct {
    const char *word, *status, *color;
} cli_verdict_words;

extern const cli_verdict_words cli_verdicts[GFXD_VERDICT_COUNT];

/* What to put around the figures that got worse. */
typedef struct {
    const char *on, *off, *arrow;
} cli_diff_style;

/* As in "VGPRs 24 -> 40, code 512 -> 640 B (+25%)"; for a kernel on one side, its main figures. */
void cli_diff_write_figures(const gfxd_change *change, cli_diff_style style, gfxd_out *out);
/* Whether Triton's launch settings have changed, or tell the kernel from its namesakes. */
bool cli_diff_needs_configuration(const gfxd_change *change);
/* As in "with num_warps 4, num_stages 2". */
void cli_diff_write_configuration(const gfxd_change *change, gfxd_out *out);

/* What comes before and after a count of kernels. */
typedef struct {
    const char *before, *after;
} cli_doubt_words;

extern const cli_doubt_words cli_doubts[GFXD_DOUBT_COUNT];

/* As in "spills, size". */
void cli_diff_write_gates(gfxd_measure_set set, gfxd_out *out);
/* As in "2 worse, 1 added, 77 unchanged", after "incomplete: " if the run has failed. */
void cli_diff_write_counts(const cli_diff_state *diff, gfxd_out *out);

/* A measure's line among the totals. */
enum { CLI_TOTAL_CELLS = 5 };
extern const char *const cli_total_headings[CLI_TOTAL_CELLS];
/* Returns false if there is nothing to say of it. */
bool cli_diff_total(const cli_diff_state *diff, gfxd_measure_id id, cli_amount cells[CLI_TOTAL_CELLS]);

/* Whether a kernel's name and target leave open where it is. */
bool cli_diff_needs_place(const cli_diff_state *diff, const gfxd_change *change);
/* As in "lib.a!a.o, bundle 2", printable. */
void cli_diff_write_place(const gfxd_unit *unit, gfxd_out *out);

static inline gfxd_text cli_diff_target_name(const gfxd_target_tally *target) {
    return gfxd_text_of(target->id ? target->id : "unknown");
}

/* A target that came or went as a whole has one line, rather than one for each of its kernels. */
static inline bool cli_diff_is_whole_target(const cli_diff_state *diff, const gfxd_target_tally *target) {
    return gfxd_is_on_one_side(target) && target->kernels[GFXD_OLD] + target->kernels[GFXD_NEW] > 1 &&
           !diff->options->kernels.count;
}

/* Whether that line stands for the change. An added kernel that trips a gate is shown all the same. */
static inline bool cli_diff_is_summarised(const cli_diff_state *diff, const gfxd_change *change) {
    return cli_diff_is_whole_target(diff, change->target) &&
           !(change->tripped && change->verdict == GFXD_ADDED);
}

#endif
