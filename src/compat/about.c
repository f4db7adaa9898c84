#include "compat/about.h"

#include <gfxdump/gfxdump.h>

const gfxd_option compat_about_options[] = {
    {'h', "help", NULL, "show help, for a command if one is named", offsetof(compat_about, help)},
    {0, "version", NULL, "show the version", offsetof(compat_about, version)},
    {0},
};

gfxd_outcome compat_print_version(gfxd_client *client) {
    gfxd_output output;
    gfxd_output_open(&output, client);
    gfxd_out_format(&output.out, "gfxdump %s\n", gfxd_version());
    return gfxd_output_close(&output) ? GFXD_DONE : GFXD_TROUBLE;
}
