#include "debug/libdw.h"

#include <dlfcn.h>
#include <stddef.h>
#include <string.h>

bool gfxd_libdw_load(gfxd_libdw *lib, gfxd_error *err) {
#define SLOT(name) {#name, offsetof(gfxd_libdw, name)},
    static const struct {
        char name[32];
        size_t offset;
    } functions[] = {GFXD_LIBDW_FUNCTIONS(SLOT)};
    void *handle = dlopen("libdw.so.1", RTLD_LAZY | RTLD_LOCAL);
    for (size_t i = 0; i < GFXD_COUNT(functions); i++) {
        void *function = handle ? dlsym(handle, functions[i].name) : NULL;
        if (!function)
            return gfxd_fail(err, GFXD_NO_OFFSET,
                             "DWARF is read with libdw 0.186 or later (Debian's libdw1): %s", dlerror());
        memcpy((char *)lib + functions[i].offset, (const void *)&function, sizeof function);
    }
    lib->elf_version(EV_CURRENT);
    return true;
}
