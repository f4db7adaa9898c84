/* A query's options and keys as a record, from which a binding can make its functions and types. */
#ifndef GFXD_QUERY_DESCRIPTION_H
#define GFXD_QUERY_DESCRIPTION_H

#include "base/packed.h"
#include "query/query.h"

void gfxd_pack_description(gfxd_packer *p, const gfxd_query_type *type);

#endif
