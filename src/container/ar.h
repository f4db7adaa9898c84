/* ar archives: static libraries (GNU, BSD, thin and Windows) and Debian packages. */
#ifndef GFXD_CONTAINER_AR_H
#define GFXD_CONTAINER_AR_H

#include "container/format.h"

gfxd_format_walker gfxd_walk_ar;

/* The rest is the layout, for code that needs more than the members' content. */

enum { GFXD_AR_HEADER_SIZE = 60, GFXD_AR_SIZE_AT = 48, GFXD_AR_SIZE_DIGITS = 10 };

typedef struct {
    gfxd_text name; /* with a NUL after it */
    enum { GFXD_AR_FILE, GFXD_AR_INDEX, GFXD_AR_OTHER_TABLE } role;
    uint64_t header, data, size; /* a BSD name lies between the header and the data */
} gfxd_ar_member;

typedef struct {
    gfxd_ar_member *items;
    size_t count;
} gfxd_ar_members;

/* Of an archive that is not thin. Any damage is a failure. */
bool gfxd_ar_list(gfxd_range range, gfxd_ar_members *members, gfxd_arena *arena, gfxd_error *err);

/* The entries of an index of symbols. Each ends with the offset of a member's header. */
typedef struct {
    gfxd_range entries; /* empty in a BSD index of the other byte order */
    size_t stride, width;
    bool is_big_endian, is_sound;
} gfxd_ar_index;

gfxd_ar_index gfxd_ar_index_in(gfxd_text name, gfxd_range range, gfxd_error *err);
/* From a reader over the entries. */
uint64_t gfxd_ar_index_next(const gfxd_ar_index *index, gfxd_reader *r);

#endif
