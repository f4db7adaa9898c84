/* A kernel's arguments as text. */
#ifndef GFXD_RENDER_ARGUMENTS_H
#define GFXD_RENDER_ARGUMENTS_H

#include "kernel/kernel.h"
#include "run/run.h"

void gfxd_write_arguments(const gfxd_run *run, gfxd_out *out, const gfxd_kernel *kernel);

#endif
