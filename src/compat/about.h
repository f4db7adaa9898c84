/* --help and --version, which the stand-ins have in common with all other commands. */
#ifndef GFXD_COMPAT_ABOUT_H
#define GFXD_COMPAT_ABOUT_H

#include "run/client.h"
#include "run/option.h"

#include <gfxdump/query.h>

typedef struct {
    bool help, version;
} compat_about;

extern const gfxd_option compat_about_options[];

gfxd_outcome compat_print_version(gfxd_client *client);

#endif
