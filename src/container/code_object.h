/* An AMDGPU ELF file, where the descent ends. */
#ifndef GFXD_CONTAINER_CODE_OBJECT_H
#define GFXD_CONTAINER_CODE_OBJECT_H

#include "container/format.h"

void gfxd_walk_code_object(gfxd_walker *walker, const gfxd_member *member, const gfxd_elf_header *header);

#endif
