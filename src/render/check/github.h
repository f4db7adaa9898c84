/* Findings as annotations for GitHub Actions. */
#ifndef GFXD_RENDER_CHECK_GITHUB_H
#define GFXD_RENDER_CHECK_GITHUB_H

#include "run/rows.h"

extern const gfxd_view gfxd_check_github;

#endif
