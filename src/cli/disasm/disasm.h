/* What the layouts of `disasm` share. */
#ifndef GFXD_CLI_DISASM_DISASM_H
#define GFXD_CLI_DISASM_DISASM_H

#include "run/code_walk.h"
#include "cli/table.h"
#include "listing/listing.h"

enum { CLI_DISASM_MOST_COLUMNS = 32 };

/* Those of an instruction, which depend on the options. */
typedef struct {
    cli_column items[CLI_DISASM_MOST_COLUMNS];
    size_t count;
} cli_disasm_columns;

typedef struct {
    cli_table table;
    cli_disasm_columns columns;
} cli_disasm_rows;

/* Each sets the writers of a view. */
void cli_disasm_as_text(cli_code_view *view);
/* `rows` outlives the view. */
void cli_disasm_as_rows(cli_code_view *view, cli_disasm_rows *rows, cli_run *run);

#endif
