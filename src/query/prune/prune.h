/* The parts of `prune`. */
#ifndef GFXD_CLI_PRUNE_PRUNE_H
#define GFXD_CLI_PRUNE_PRUNE_H

#include "cli/run.h"
#include "rewrite/prune.h"

/* Each says why if it returns false. The first is for before any work is done. */
bool cli_prune_may_write(cli_run *run);
bool cli_prune_write(cli_run *run, const gfxd_prune_plan *plan);

/* On standard error: the bundles that have nothing for a kept device, and their kernels. */
void cli_prune_say_gaps(cli_run *run, const gfxd_prune_plan *plan);
void cli_prune_summary(cli_run *run, const gfxd_prune_plan *plan, uint64_t input_size, bool is_written);

#endif
