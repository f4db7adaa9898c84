/* `kernels`: a gfxd_kernel_row for each, as they are found unless they have to be sorted first. */
#ifndef GFXD_QUERY_KERNELS_KERNELS_H
#define GFXD_QUERY_KERNELS_KERNELS_H

#include "query/query.h"

extern const gfxd_query_type gfxd_kernels_query;

#endif
