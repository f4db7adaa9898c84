#include "render/check/text.h"

#include "base/escape.h"
#include "query/check/check.h"
#include "query/check/verdicts.h"
#include "render/check/matrix.h"
#include "render/check/wording.h"
#include "render/words.h"

#include <stdatomic.h>

typedef struct {
    atomic_bool has_findings;
} page;

static void write_finding(gfxd_run *run, const gfxd_finding_row *row, gfxd_out *out) {
    static const char *const colors[] = {
        [GFXD_ERROR] = GFXD_RED, [GFXD_WARNING] = GFXD_YELLOW, [GFXD_NOTE] = GFXD_CYAN};
    ((page *)run->view_state)->has_findings = true;
    gfxd_write_colored(run, out, colors[row->rule->severity], gfxd_text_of(row->severity));
    gfxd_out_format(out, "[%s] ", row->rule_name);
    gfxd_write_finding_place(out, row);
    gfxd_out_string(out, "\n  ");
    gfxd_out_printable(out, gfxd_text_of(row->message));
    gfxd_out_format(out, "\n  way out: %s\n", row->suggestion);
}

static void write_totals(const gfxd_check_totals *totals, gfxd_out *out) {
    if (!totals->images)
        return;
    gfxd_out_string(out, totals->is_complete ? "" : "incomplete: ");
    for (gfxd_severity severity = GFXD_ERROR; severity < GFXD_SEVERITY_COUNT; severity++) {
        gfxd_out_string(out, severity ? ", " : "");
        gfxd_out_count(out, totals->findings[severity], gfxd_severity_name(severity));
    }
    gfxd_out_string(out, " in ");
    gfxd_out_count(out, totals->kernels, "kernel");
    gfxd_out_string(out, " of ");
    gfxd_out_count(out, totals->images, "image");
    gfxd_out_char(out, '\n');
}

static void begin(gfxd_run *run, const gfxd_list *all) {
    if (run->table == &gfxd_devices_table)
        gfxd_write_device_matrix(run, all);
}

/* The reasons for an incomplete check have been given as messages. */
static void write_row(gfxd_run *run, const void *row, gfxd_out *out) {
    if (run->table == &gfxd_findings_table)
        write_finding(run, row, out);
    else if (run->table == &gfxd_check_totals_table)
        write_totals(row, out);
}

static void end(gfxd_run *run) {
    if (run->table == &gfxd_findings_table && ((page *)run->view_state)->has_findings)
        gfxd_out_char(gfxd_run_out(run), '\n');
}

const gfxd_view gfxd_check_text = {begin, write_row, end, .state_size = sizeof(page), .is_for_people = true};
