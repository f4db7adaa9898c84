/* MessagePack as the one form of all metadata: writing it, and finding things in it once it is checked. */
#ifndef GFXD_BASE_PACKED_H
#define GFXD_BASE_PACKED_H

#include "base/arena.h"
#include "base/msgpack.h"

/* Start with the first two set. Lack of memory goes to `err`, and the result is then empty. */
typedef struct {
    gfxd_arena *arena;
    gfxd_error *err;
    char *data;
    size_t size, capacity;
    bool failed;
} gfxd_packer;

/* Bytes that are MessagePack already, or a part of an item. */
void gfxd_pack_raw(gfxd_packer *p, gfxd_text bytes);
/* Any item but a 32-bit float or an extension. */
void gfxd_pack(gfxd_packer *p, gfxd_msgpack item);
void gfxd_pack_number(gfxd_packer *p, uint64_t number);
void gfxd_pack_text(gfxd_packer *p, gfxd_text text);
/* Leaves room for the head of an array or a map, which gfxd_pack_close fills in. */
size_t gfxd_pack_open(gfxd_packer *p);
void gfxd_pack_close(gfxd_packer *p, size_t opened, gfxd_msgpack_type type, size_t count);
gfxd_text gfxd_packer_result(const gfxd_packer *p);

/* Below, a text is one whole value, or is empty for one that is not there. */

/* Its first item; GFXD_MSGPACK_INVALID for none. */
gfxd_msgpack gfxd_packed_item(gfxd_text value);
/* Empty unless it is a string. */
gfxd_text gfxd_packed_string(gfxd_text value);
/* GFXD_UNKNOWN unless it is a count or a truth value. */
uint64_t gfxd_packed_number(gfxd_text value);
/* The values inside it if it has that type, from which gfxd_packed_next takes one at a time. */
gfxd_text gfxd_packed_inside(gfxd_text value, gfxd_msgpack_type type);
gfxd_text gfxd_packed_next(gfxd_text *values);
/* The value for a key of a map. */
gfxd_text gfxd_packed_get(gfxd_text map, const char *key);
gfxd_text gfxd_packed_get_numbered(gfxd_text map, uint64_t key);
/* The value at keys and indices that slashes part, as in ".args/0/.size". A number also names a key. */
gfxd_text gfxd_packed_find(gfxd_text value, const char *path);

#endif
