/* --offloading: lists the images of offload binaries, and writes those of bundles to files. */
#ifndef GFXD_COMPAT_OBJDUMP_OFFLOADING_H
#define GFXD_COMPAT_OBJDUMP_OFFLOADING_H

#include "compat/objdump/object.h"

/* In turn. `elf` is the open object, or NULL if it is anything else. Returns how many images it has. */
uint64_t objdump_offload(gfxd_run *run, const objdump_request *request, const objdump_object *object,
                         const gfxd_elf *elf);

#endif
