/* What the layouts of `disasm` share. */
#ifndef GFXD_CLI_DISASM_DISASM_H
#define GFXD_CLI_DISASM_DISASM_H

#include "analysis/flow.h"
#include "cli/code_walk.h"
#include "cli/table.h"

/* Fails, with the piece's error, for lack of memory. */
bool cli_disasm_analyse(const cli_code_piece *piece, gfxd_function *function);
/* "kernel", "function", "data", or "code" where no symbol says. */
const char *cli_disasm_kind(const gfxd_region *region);

/* The symbol's name, or one such as ".L3", which is put in `room`. */
typedef struct {
    char text[32];
} cli_label_room;

gfxd_text cli_label_name(const gfxd_label *label, cli_label_room *room);

const char *cli_exit_name(gfxd_exit exit);
#define CLI_UNRESOLVED_JUMP "jumps to a place that is not known"
/* As in "calls ", to stand before what is referred to. */
const char *cli_reference_verb(gfxd_reference_kind kind);
/* As in "table+0x10". */
void cli_write_referent(gfxd_out *out, const gfxd_function *function, gfxd_pointer to);
/* As in "in loop .L2, depth 1", for a block that is in one. */
void cli_write_loop_mark(gfxd_out *out, const gfxd_flow *flow, uint32_t block);

/* Each sets the writers of a view. */
void cli_disasm_as_text(cli_code_view *view);
/* `table` outlives the view. */
void cli_disasm_as_rows(cli_code_view *view, cli_table *table, cli_run *run);

#endif
