/* All that is shown of one code object: its tables, and the parts of it that are disassembled. */
#ifndef GFXD_COMPAT_OBJDUMP_CODE_H
#define GFXD_COMPAT_OBJDUMP_CODE_H

#include "compat/objdump/request.h"
#include "run/code_walk.h"

/* Fills the request's choice of sections. It outlives the view. */
gfxd_code_visitor objdump_code_visitor(objdump_request *request);

#endif
