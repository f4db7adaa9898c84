/* What `objdump` makes of each input: a code object, a host file or a container. */
#ifndef GFXD_COMPAT_OBJDUMP_INPUTS_H
#define GFXD_COMPAT_OBJDUMP_INPUTS_H

#include "compat/objdump/request.h"
#include "run/run.h"

/* Returns when all is written. An input with nothing to show leaves the run troubled. */
void objdump_show_inputs(gfxd_run *run, objdump_request *request);

#endif
