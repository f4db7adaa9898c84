/* The one list of queries. What is in it reaches the C API, the command line, JSON and CSV. */
#ifndef GFXD_QUERY_REGISTRY_H
#define GFXD_QUERY_REGISTRY_H

#include "query/query.h"

/* In the order of help. NULL ends it. */
extern const gfxd_query_type *const gfxd_query_types[];

#endif
