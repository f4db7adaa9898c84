/* Making a C++ name or a path fit a line of a terminal. */
#ifndef GFXD_RENDER_ABBREVIATE_H
#define GFXD_RENDER_ABBREVIATE_H

#include "base/out.h"
#include "base/reader.h"

/* Writes at most `width` characters, which is more than 3. What tells kernels apart least goes first: the
 * return type, then the namespaces, then the end. A name that has lost anything ends in "...". */
void gfxd_write_abbreviated(gfxd_out *out, gfxd_text name, size_t width);
/* Writes at most `width` characters, of the path's end if need be, and returns how many. */
size_t gfxd_write_path_end(gfxd_out *out, gfxd_text path, size_t width);

#endif
