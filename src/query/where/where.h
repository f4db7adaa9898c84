/* `where`: the function, the instruction and the inline stack at an address. */
#ifndef GFXD_QUERY_WHERE_WHERE_H
#define GFXD_QUERY_WHERE_WHERE_H

#include "query/query.h"

extern const gfxd_query_type gfxd_where_query;

#endif
