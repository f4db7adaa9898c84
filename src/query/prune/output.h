/* Writing the pruned file, which gets its name only after it has been read back. */
#ifndef GFXD_QUERY_PRUNE_OUTPUT_H
#define GFXD_QUERY_PRUNE_OUTPUT_H

#include "rewrite/prune.h"
#include "run/run.h"

/* Each says why if it returns false. The first is for before any work is done. */
bool gfxd_prune_may_write(gfxd_run *run, const char *path);
/* A run that has been stopped writes nothing. */
bool gfxd_prune_write(gfxd_run *run, const gfxd_prune_plan *plan, const char *path);

#endif
