/* `list`: a gfxd_object_row for each image. */
#ifndef GFXD_QUERY_LIST_H
#define GFXD_QUERY_LIST_H

#include "query/query.h"

extern const gfxd_query_type gfxd_list_query;

#endif
