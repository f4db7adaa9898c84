/* --offloading: lists the images of offload binaries, and writes those of bundles to files. */
#ifndef GFXD_CLI_COMPAT_OBJDUMP_OFFLOADING_H
#define GFXD_CLI_COMPAT_OBJDUMP_OFFLOADING_H

#include "cli/compat/objdump/object.h"

/* In turn. `elf` is the open object, or NULL if it is anything else. Returns how many images it has. */
uint64_t objdump_offload(cli_run *run, const objdump_request *request, const objdump_object *object,
                         const gfxd_elf *elf);

#endif
