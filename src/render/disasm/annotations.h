/* What the text of `disasm` adds to a function when asked: source lines and live registers. */
#ifndef GFXD_RENDER_DISASM_ANNOTATIONS_H
#define GFXD_RENDER_DISASM_ANNOTATIONS_H

#include "query/disasm/rows.h"

/* These two write whole lines, or nothing. `shown` is the last source line, and starts as zeros. */
void gfxd_write_peaks(const gfxd_function_row *row, gfxd_out *out);
void gfxd_write_source_line(const gfxd_function_row *row, uint64_t address, gfxd_source_row *shown,
                            gfxd_out *out);
/* The columns in front of the instruction with that index. */
void gfxd_write_pressure(const gfxd_function_row *row, size_t index, uint64_t address, gfxd_out *out);

#endif
