/* Code object URIs, as in file:///lib/a.so#offset=4096&size=512 and memory://1234#offset=0x7f00&size=512. */
#ifndef GFXD_RUN_URI_H
#define GFXD_RUN_URI_H

#include "base/arena.h"

#include <limits.h>

typedef struct {
    const char *path;
    uint64_t offset, size; /* the size is UINT64_MAX for all the rest */
    bool is_memory;        /* of a process: the path is where the system shows that */
    uint64_t image;        /* our own addition: only that one of the images in the range, from 1; or 0 */
} gfxd_uri;

enum { GFXD_URI_MAX = 3 * PATH_MAX + 128 };

bool gfxd_is_uri(const char *text);
bool gfxd_uri_parse(const char *text, gfxd_uri *uri, gfxd_arena *arena, gfxd_error *err);
/* The path has fewer than PATH_MAX bytes. `kept` has any characters to leave unescaped beside the usual. */
void gfxd_uri_format(const gfxd_uri *uri, const char *kept, char text[GFXD_URI_MAX]);

#endif
