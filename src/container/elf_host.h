/* ELF files for any machine but the GPU. */
#ifndef GFXD_CONTAINER_ELF_HOST_H
#define GFXD_CONTAINER_ELF_HOST_H

#include "container/format.h"

gfxd_format_walker gfxd_walk_elf_host;

#endif
