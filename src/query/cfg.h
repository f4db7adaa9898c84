/* What the layouts of `cfg` share. */
#ifndef GFXD_CLI_CFG_CFG_H
#define GFXD_CLI_CFG_CFG_H

#include "cli/disasm/disasm.h"

void cli_cfg_write_dot(const cli_code_piece *piece, gfxd_out *out);
/* Sets the writers of a view. `table` outlives it. */
void cli_cfg_as_rows(cli_code_view *view, cli_table *table, cli_run *run);

#endif
