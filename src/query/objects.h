/* The row that describes an image, which `list` and `extract` share. */
#ifndef GFXD_QUERY_OBJECTS_H
#define GFXD_QUERY_OBJECTS_H

#include "run/rows.h"

#include <limits.h>

typedef struct {
    gfxd_origin origin;
    const char *entry_id, *kind;
    uint64_t code_object_version, size, offset;
    const char *uri;
    bool compressed;
    const char *location;
    const char *path; /* that it was written to */
} gfxd_object_row;

extern const gfxd_table gfxd_listed_objects, gfxd_extracted_objects;

/* Start from one with a run and zeros. */
typedef struct {
    gfxd_run *run;
    const gfxd_file *resolved; /* the file that `absolute_path` is of */
    char absolute_path[PATH_MAX];
} gfxd_objects;

/* From the walk's visitor. */
void gfxd_objects_yield(gfxd_objects *objects, const gfxd_image *image, const char *written_path);

#endif
