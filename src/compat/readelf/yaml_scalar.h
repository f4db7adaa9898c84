/* A MessagePack scalar as LLVM spells it in YAML. */
#ifndef GFXD_COMPAT_READELF_YAML_SCALAR_H
#define GFXD_COMPAT_READELF_YAML_SCALAR_H

#include "base/msgpack.h"

/* The room that each function needs. */
static inline uint64_t readelf_scalar_room(gfxd_msgpack item) {
    return 4 * (uint64_t)gfxd_msgpack_text(item).size + 64;
}

/* Each returns the end of what it wrote. A key comes with its colon, and `*size` is its own, unquoted. */
char *readelf_put_key(char *at, gfxd_msgpack key, bool is_terminal, size_t *size);
char *readelf_put_scalar(char *at, gfxd_msgpack value, bool is_terminal);

#endif
