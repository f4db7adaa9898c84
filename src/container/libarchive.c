#include "container/libarchive.h"

#include <dlfcn.h>
#include <stddef.h>
#include <string.h>

bool gfxd_libarchive_load(gfxd_libarchive *lib, gfxd_error *err) {
#define PLACE(name) {"archive_" #name, offsetof(gfxd_libarchive, name)},
    static const struct {
        char name[48];
        size_t offset;
    } functions[] = {GFXD_LIBARCHIVE_FUNCTIONS(PLACE)};
    void *handle = dlopen("libarchive.so.13", RTLD_LAZY | RTLD_LOCAL);
    for (size_t i = 0; i < GFXD_COUNT(functions); i++) {
        void *function = handle ? dlsym(handle, functions[i].name) : NULL;
        if (!function)
            return gfxd_fail(err, GFXD_NO_OFFSET,
                             "packages are read with libarchive 3.5 or later (Debian's libarchive13): %s",
                             dlerror());
        memcpy((char *)lib + functions[i].offset, (const void *)&function, sizeof function);
    }
    return true;
}
