/* What `report` has written, for people. */
#ifndef GFXD_RENDER_REPORT_H
#define GFXD_RENDER_REPORT_H

#include "run/rows.h"

extern const gfxd_view gfxd_report_text;

#endif
