/* `disasm --asm`. */
#ifndef GFXD_QUERY_DISASM_ASSEMBLY_H
#define GFXD_QUERY_DISASM_ASSEMBLY_H

#include "run/rows.h"

typedef struct {
    gfxd_origin origin;
    gfxd_written_text source;
} gfxd_assembly_row;

extern const gfxd_table gfxd_assembly_table;

/* The inputs have to come to one code object. `wave_size` is 0 for what its descriptors say. */
void gfxd_yield_assembly(gfxd_run *run, unsigned wave_size);

#endif
