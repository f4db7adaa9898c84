/* Findings as text, JSON, CSV, GitHub annotations or SARIF. */
#ifndef GFXD_CLI_CHECK_FINDINGS_H
#define GFXD_CLI_CHECK_FINDINGS_H

#include "analysis/intern.h"
#include "analysis/rules.h"
#include "cli/origin.h"

#include <stdatomic.h>

typedef struct {
    cli_table table;
    bool is_ignored[GFXD_RULE_COUNT];
    atomic_size_t counts[GFXD_SEVERITY_COUNT];
    cli_strings failures;           /* why the check is incomplete */
    gfxd_intern_table fingerprints; /* of SARIF's results, each with its count */
    gfxd_arena arena;
    gfxd_error err;
} cli_findings;

/* Where a finding is, and what a device's findings add. Each text may be NULL but the first. */
typedef struct {
    const char *file, *member, *target;
    uint64_t bundle, embedded;
    bool is_in_file;          /* so that the finding's offset is one of the file */
    const gfxd_text *missing; /* kernels */
    size_t missing_count;
} cli_finding_place;

/* Returns false, after a message, if --ignore names no rule. */
bool cli_findings_choose(cli_findings *findings, const cli_options *options);
void cli_findings_begin(cli_findings *findings, cli_run *run);
/* From any thread; for SARIF, in turn. */
void cli_findings_write(cli_findings *findings, gfxd_out *out, const cli_finding_place *place,
                        const gfxd_finding *finding);
/* In turn. */
void cli_findings_add_damage(cli_findings *findings, const char *file, const gfxd_problem *problem);
/* Ends their list. In JSON, the caller may add members and must close the document. */
void cli_findings_end(cli_findings *findings);

#endif
