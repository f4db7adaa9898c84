/* A kernel's instructions as text that stays the same wherever a linker puts it or what it refers to. */
#ifndef GFXD_ANALYSIS_KERNEL_TEXT_H
#define GFXD_ANALYSIS_KERNEL_TEXT_H

#include "base/out.h"
#include "listing/object_code.h"

/* Comes before a label's number at the end of a line. A line that starts with it is the label itself. */
enum { GFXD_LABEL_MARK = '\t' };

/* Printable lines for the kernel, and then for each function that it can reach. None if it has no code. */
void gfxd_write_kernel_text(const gfxd_object_code *code, const gfxd_kernel *kernel, gfxd_out *out,
                            gfxd_error *err);

#endif
