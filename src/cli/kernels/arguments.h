/* A kernel's arguments, for --args. Each writer stops at damage, which the check has reported. */
#ifndef GFXD_CLI_KERNELS_ARGUMENTS_H
#define GFXD_CLI_KERNELS_ARGUMENTS_H

#include "cli/run.h"

void cli_arguments_check(const gfxd_kernel *kernel, gfxd_error *err);
/* A tree for a table's cell. `tree` is a gfxd_kernel. */
void cli_arguments_json(gfxd_out *out, const void *tree);
/* An indented line for each. */
void cli_arguments_text(const cli_run *run, gfxd_out *out, const gfxd_kernel *kernel);

#endif
