/* LLVM bitcode and SPIR-V, which are not machine code yet. */
#ifndef GFXD_CONTAINER_INTERMEDIATE_H
#define GFXD_CONTAINER_INTERMEDIATE_H

#include "container/format.h"

gfxd_format_walker gfxd_walk_bitcode, gfxd_walk_spirv;

#endif
