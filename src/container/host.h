/* A program, library or object for a CPU, which carries GPU code in sections of certain names. */
#ifndef GFXD_CONTAINER_HOST_H
#define GFXD_CONTAINER_HOST_H

#include "container/format.h"

typedef enum {
    GFXD_FAT_BINARY,
    GFXD_OFFLOAD_BINARIES,
    GFXD_KPACK_REFERENCE,
    GFXD_BUNDLE_ENTRY, /* of an -fgpu-rdc object: its name is a bundle's magic, and then the entry's id */
    GFXD_HOST_SECTION
} gfxd_section_role;

gfxd_section_role gfxd_section_role_of(gfxd_text name);

/* What the reader of a host format gathers. Start from a zeroed one. */
typedef struct {
    struct gfxd_host_section *sections;
    size_t count;
    gfxd_arena arena;
} gfxd_host;

/* Keeps the section if its name is one of those. The name has a NUL after it, and is copied. */
void gfxd_host_add(gfxd_host *host, gfxd_text name, gfxd_range range, gfxd_error *err);
/* Walks the sections, scans the rest if there are none or if that is asked for, and frees `host`. */
void gfxd_host_walk(gfxd_host *host, gfxd_walker *walker, const gfxd_member *member);

#endif
