/* Findings, device verdicts and their totals as text. */
#ifndef GFXD_RENDER_CHECK_TEXT_H
#define GFXD_RENDER_CHECK_TEXT_H

#include "run/rows.h"

extern const gfxd_view gfxd_check_text;

#endif
