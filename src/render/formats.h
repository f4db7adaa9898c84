/* The formats that each query's answer can be written in. */
#ifndef GFXD_RENDER_FORMATS_H
#define GFXD_RENDER_FORMATS_H

#include "query/query.h"

/* Its formats are text, json, csv and any of its own, in that order. NULL past the end. */
const char *gfxd_format_name(const gfxd_query_type *query, size_t index);
/* NULL if it has no such format. A query with no text of its own has JSON for that. */
const gfxd_view *gfxd_format_view(const gfxd_query_type *query, const char *name);

#endif
