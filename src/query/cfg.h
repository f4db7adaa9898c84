/* `cfg`: the blocks, edges, loops and calls of each function. */
#ifndef GFXD_QUERY_CFG_H
#define GFXD_QUERY_CFG_H

#include "query/query.h"
#include "run/code_walk.h"

typedef struct {
    gfxd_origin origin;
    const gfxd_code_piece *piece; /* for a view that shows the instructions too */
    gfxd_text name;
    const char *kind;
    uint64_t address;
    gfxd_list blocks, edges, loops, calls;
} gfxd_cfg_row;

extern const gfxd_query_type gfxd_cfg_query;

#endif
