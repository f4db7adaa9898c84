/* Findings as a SARIF 2.1.0 log, with what GitHub's code scanning requires. */
#ifndef GFXD_CLI_CHECK_SARIF_H
#define GFXD_CLI_CHECK_SARIF_H

#include "cli/check/subject.h"

void cli_sarif_begin(cli_findings *findings);
/* In turn, since results that are alike are numbered. */
void cli_sarif_write(cli_findings *findings, gfxd_out *out, const cli_subject *s);
void cli_sarif_end(const cli_findings *findings);

#endif
