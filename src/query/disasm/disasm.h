/* `disasm`: each function with its instructions, or one code object as source for the assembler. */
#ifndef GFXD_QUERY_DISASM_DISASM_H
#define GFXD_QUERY_DISASM_DISASM_H

#include "query/query.h"

extern const gfxd_query_type gfxd_disasm_query;

#endif
