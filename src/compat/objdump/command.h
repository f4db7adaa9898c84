/* The stand-in for llvm-objdump. */
#ifndef GFXD_COMPAT_OBJDUMP_COMMAND_H
#define GFXD_COMPAT_OBJDUMP_COMMAND_H

#include "compat/flags.h"

extern const compat_stand_in compat_objdump_tool;

#endif
