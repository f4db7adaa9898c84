/* What the steps of `diff` share. */
#ifndef GFXD_CLI_DIFF_DIFF_H
#define GFXD_CLI_DIFF_DIFF_H

#include "analysis/comparison.h"
#include "cli/table.h"
#include "render/code_diff.h"

typedef struct {
    const char *input;
    cli_files
        files; /* each side has its own: a search takes a file only once, even if both sides link to it */
    bool is_baseline;
    bool is_text;       /* or empty: with no GPU code in it, it was meant as a baseline */
    bool has_code;      /* whether or not -t selects it */
    bool is_unreadable; /* as a whole */
    bool has_launch;    /* it is a baseline with an occupancy, which is for `launch` */
    bool mixes_launches;
    gfxd_launch launch;
} cli_diff_side;

typedef struct {
    const cli_options *options;
    cli_options walking; /* the run's: without -k, and with the input that is being read */
    cli_run *run;
    cli_diff_side sides[GFXD_SIDES];
    gfxd_inventory inventory;
    gfxd_comparison comparison;
    gfxd_source *texts; /* of the kernels whose code differs; or NULL */
    gfxd_code_differ differ;
    bool has_idle_pattern; /* a -t or -k that matches nothing on either side */
    gfxd_error err;        /* of no input in particular */
} cli_diff_state;

static inline const char *cli_diff_name_of(const cli_diff_side *side) {
    return strcmp(side->input, "-") == 0 ? "standard input" : side->input;
}

/* Reads both sides into the inventory, and says what is wrong with them. */
void cli_diff_read_sides(cli_diff_state *diff);
/* Does nothing unless the side's file looks like JSON. */
void cli_diff_read_baseline(cli_diff_state *diff, gfxd_side which);

/* Applies -k. Returns false, after a message, if it selects nothing. */
bool cli_diff_select_kernels(cli_diff_state *diff);
/* After that, whether it has selected the record. */
bool cli_diff_selects(const cli_diff_state *diff, const gfxd_record *record);
/* Selects both names of a renamed kernel if it has selected one. Returns whether that adds any. */
bool cli_diff_select_renamed(cli_diff_state *diff, gfxd_pairs pairs);

/* Gives each selected record its code's hash. */
void cli_diff_hash_code(cli_diff_state *diff);
/* Once they are compared, fills `texts`. */
void cli_diff_keep_code(cli_diff_state *diff);
/* The hunks for a change whose code differs. */
void cli_diff_write_code(cli_diff_state *diff, const gfxd_change *change, gfxd_out *out);

void cli_diff_as_text(cli_diff_state *diff);
void cli_diff_as_markdown(cli_diff_state *diff);
/* JSON or CSV. */
void cli_diff_as_rows(cli_diff_state *diff);

#endif
