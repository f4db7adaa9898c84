#include <gfxdump/gfxdump.h>

const char *gfxd_version(void) {
    return GFXD_VERSION;
}
