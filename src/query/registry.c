#include "query/registry.h"

#include "query/extract.h"
#include "query/info.h"
#include "query/kernels/kernels.h"
#include "query/list.h"

const gfxd_query_type *const gfxd_query_types[] = {
    &gfxd_info_query, &gfxd_list_query, &gfxd_extract_query, &gfxd_kernels_query, NULL,
};
