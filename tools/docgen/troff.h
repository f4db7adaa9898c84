/* Plain text in a troff document. */
#ifndef DOCGEN_TROFF_H
#define DOCGEN_TROFF_H

#include "base/out.h"
#include "base/reader.h"

void write_text(gfxd_out *out, gfxd_text text);
/* `before` and `after` are markup, and are written as they are. */
void write_between(gfxd_out *out, const char *before, const char *text, const char *after);

#endif
