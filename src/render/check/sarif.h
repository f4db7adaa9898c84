/* Findings as a SARIF 2.1.0 log, with what GitHub's code scanning requires. */
#ifndef GFXD_RENDER_CHECK_SARIF_H
#define GFXD_RENDER_CHECK_SARIF_H

#include "run/rows.h"

extern const gfxd_view gfxd_check_sarif;

#endif
