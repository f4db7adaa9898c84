/* What the layouts of `disasm` share. */
#ifndef GFXD_CLI_DISASM_H
#define GFXD_CLI_DISASM_H

#include "cli/code_walk.h"
#include "cli/table.h"
#include "listing/function.h"

/* Fails, with the piece's error, for lack of memory. */
bool cli_disasm_analyse(const cli_code_piece *piece, gfxd_function *function);
/* "kernel", "function", "data", or "code" where no symbol says. */
const char *cli_disasm_kind(const gfxd_region *region);

/* The symbol's name, or one such as ".L3", which is put in `room`. */
typedef struct {
    char text[32];
} cli_label_room;

gfxd_text cli_label_name(const gfxd_label *label, cli_label_room *room);

/* Each sets the writers of a view. */
void cli_disasm_as_text(cli_code_view *view);
/* `table` outlives the view. */
void cli_disasm_as_rows(cli_code_view *view, cli_table *table, cli_run *run);

#endif
