/* `report`: one HTML page, made of web/ and the rows of other queries. */
#ifndef GFXD_QUERY_REPORT_REPORT_H
#define GFXD_QUERY_REPORT_REPORT_H

#include "query/query.h"

typedef struct {
    const char *path;
    uint64_t size, kernels, kernels_with_code;
    gfxd_strings quoted; /* source files */
} gfxd_report_row;

extern const gfxd_query_type gfxd_report_query;

#endif
