/* What `disasm` adds to a function when asked: source lines and live registers. */
#ifndef GFXD_CLI_DISASM_ANNOTATIONS_H
#define GFXD_CLI_DISASM_ANNOTATIONS_H

#include "analysis/liveness.h"
#include "run/code_walk.h"

typedef struct {
    const cli_code *code;
    const gfxd_function *function;
    gfxd_lines *lines;
    gfxd_liveness liveness;  /* empty without --live */
    gfxd_source_place shown; /* last, in text */
} cli_disasm_subject;

/* Fails, with the piece's error, for lack of memory. */
bool cli_disasm_study(const cli_code_piece *piece, cli_disasm_subject *subject);

/* Whether anything is known of the source at `address`. */
bool cli_disasm_place(const cli_disasm_subject *subject, uint64_t address, gfxd_source_place *place);

/* These write text. The first two write whole lines, or nothing. */
void cli_disasm_write_peaks(const cli_disasm_subject *subject, gfxd_out *out);
void cli_disasm_write_source(cli_disasm_subject *subject, uint64_t address, gfxd_out *out);
/* The columns in front of the step with that index. */
void cli_disasm_write_pressure(const cli_disasm_subject *subject, size_t index, uint64_t address,
                               gfxd_out *out);

/* For cli_tree: the peaks of a cli_disasm_subject. */
void cli_disasm_peaks_json(gfxd_out *out, const void *subject);

#endif
