/* Rewriting a static library: its members change their sizes, and the symbol index gets their new offsets. */
#ifndef GFXD_REWRITE_ARCHIVE_H
#define GFXD_REWRITE_ARCHIVE_H

#include "rewrite/rewriter.h"

/* As a gfxd_file_rewriter. A member in which `rewrite_member` finds no bundles is copied. */
bool gfxd_rewrite_archive(gfxd_rewriter *rw, gfxd_range range, gfxd_file_rewriter *rewrite_member,
                          gfxd_piece_table *out);

#endif
