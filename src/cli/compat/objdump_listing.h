/* Code in the layout of `llvm-objdump -d`. */
#ifndef GFXD_CLI_COMPAT_OBJDUMP_LISTING_H
#define GFXD_CLI_COMPAT_OBJDUMP_LISTING_H

#include "cli/code_walk.h"

typedef struct {
    bool shows_zeros;
} cli_objdump_settings;

/* `settings` outlives the view. */
cli_code_view cli_objdump_view(const cli_objdump_settings *settings, gfxd_region_options options);

#endif
