/* `notes`: every ELF note, with its value where we can decode it. */
#ifndef GFXD_QUERY_NOTES_H
#define GFXD_QUERY_NOTES_H

#include "query/query.h"

/* A note; or, with no type, the bytes that follow the last whole note. */
typedef struct {
    gfxd_origin origin;
    const gfxd_image *image;
    gfxd_text owner;
    uint64_t type;
    const char *type_name;
    uint64_t size;
    gfxd_text value;   /* as MessagePack; empty if it cannot be decoded */
    gfxd_text bytes;   /* only if there is no value */
    const char *error; /* NULL if it is sound */
} gfxd_note_row;

extern const gfxd_query_type gfxd_notes_query;

#endif
