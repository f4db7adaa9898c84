/* Any query's answer as JSON or CSV. */
#ifndef GFXD_RENDER_DOCUMENTS_H
#define GFXD_RENDER_DOCUMENTS_H

#include "run/rows.h"

extern const gfxd_view gfxd_json_view, gfxd_csv_view;

#endif
