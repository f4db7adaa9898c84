/* Reasons to refuse an input, found by the walker: damage, and GPU code that cannot be rewritten. */
#ifndef GFXD_REWRITE_INPUT_CHECK_H
#define GFXD_REWRITE_INPUT_CHECK_H

#include "rewrite/rewriter.h"

/* Fails if the file is damaged. */
bool gfxd_check_for_damage(gfxd_rewriter *rw, gfxd_range range);
/* For a file without bundles. If it has GPU code all the same, `why` says why that cannot be rewritten. */
void gfxd_explain_unsupported(gfxd_rewriter *rw, gfxd_range range, gfxd_error *why);

#endif
