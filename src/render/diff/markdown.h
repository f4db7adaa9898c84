/* `diff` as a comment on a pull request. */
#ifndef GFXD_RENDER_DIFF_MARKDOWN_H
#define GFXD_RENDER_DIFF_MARKDOWN_H

#include "run/rows.h"

extern const gfxd_view gfxd_diff_markdown;

#endif
