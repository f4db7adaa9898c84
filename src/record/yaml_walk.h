/* The one walk that lays out MessagePack as block YAML. A style spells the keys and the scalars. */
#ifndef GFXD_RECORD_YAML_WALK_H
#define GFXD_RECORD_YAML_WALK_H

#include "base/msgpack.h"
#include "base/out.h"

enum { GFXD_YAML_INDENT = 2 };

typedef struct gfxd_yaml_style gfxd_yaml_style;

/* `indent` is the column at which any further line of the item would start. */
struct gfxd_yaml_style {
    /* With its colon. Returns how many spaces, from 1 up, part it from a value on the same line. */
    size_t (*write_key)(const gfxd_yaml_style *style, gfxd_out *out, gfxd_msgpack key, size_t indent);
    /* Anything but an array or a map, without its last line end. */
    void (*write_scalar)(const gfxd_yaml_style *style, gfxd_out *out, gfxd_msgpack value, size_t indent);
    bool is_for_terminal;
};

/* Streams a value that has passed gfxd_msgpack_check, with its keys in the order of the input. */
void gfxd_yaml_write(gfxd_out *out, gfxd_text packed, const gfxd_yaml_style *style);

/* Reads a map or an array as LLVM does: it sorts the keys, and refuses repeated keys and extension types. The
 * same pass checks the input, so the lines come from malloc, or else it returns NULL and `r` has the error.
 * Bytes that follow the value give an error beside the lines. */
char *gfxd_yaml_sorted(gfxd_reader r, const gfxd_yaml_style *style, size_t *size);

#endif
