/* `extract`: each image is written to a file of its own, and gives a gfxd_object_row. */
#ifndef GFXD_QUERY_EXTRACT_H
#define GFXD_QUERY_EXTRACT_H

#include "query/query.h"

extern const gfxd_query_type gfxd_extract_query;

#endif
