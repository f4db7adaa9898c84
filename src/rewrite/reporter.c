#include "rewrite/reporter.h"

static void report(const gfxd_reporter *r, const gfxd_error *err, bool is_warning) {
    if (r->problem)
        r->problem(r->context, &(gfxd_problem){is_warning, r->member, r->place, err});
}

void gfxd_report_error(const gfxd_reporter *reporter, const gfxd_error *err) {
    report(reporter, err, false);
}

void gfxd_warn(const gfxd_reporter *reporter, uint64_t offset, const char *what) {
    gfxd_error warning = {0};
    gfxd_fail(&warning, offset, "%s", what);
    report(reporter, &warning, true);
}
