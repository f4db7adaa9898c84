/* All that is shown of one code object: its tables, and the parts of it that are disassembled. */
#ifndef GFXD_COMPAT_OBJDUMP_CODE_H
#define GFXD_COMPAT_OBJDUMP_CODE_H

#include "cli/code_walk.h"
#include "compat/objdump/request.h"

/* Fills the request's choice of sections. It outlives the view. */
gfxd_code_view objdump_code_view(objdump_request *request);

#endif
