/* Names for extracted images, as in "librocrand-0-gfx90a_xnack-off.co". They have only letters, digits and
 * "._-", and no two differ only in case, so any file system can hold them. */
#ifndef GFXD_QUERY_FILE_NAMES_H
#define GFXD_QUERY_FILE_NAMES_H

#include "container/image.h"

/* Start from a zeroed one. */
typedef struct {
    void *taken; /* a search tree */
    gfxd_arena arena;
} gfxd_file_names;

/* One that has not been given before; NULL and an error without memory. */
const char *gfxd_file_name(gfxd_file_names *names, const gfxd_image *image, gfxd_error *err);
void gfxd_file_names_free(gfxd_file_names *names);

#endif
