/* `diff`: both sides are read into one inventory, then paired, compared and yielded. */
#ifndef GFXD_QUERY_DIFF_DIFF_H
#define GFXD_QUERY_DIFF_DIFF_H

#include "query/query.h"

extern const gfxd_query_type gfxd_diff_query;

#endif
