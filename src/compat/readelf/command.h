/* The stand-in for llvm-readelf. */
#ifndef GFXD_COMPAT_READELF_COMMAND_H
#define GFXD_COMPAT_READELF_COMMAND_H

#include "compat/flags.h"

extern const compat_stand_in compat_readelf_tool;

#endif
