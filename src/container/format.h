/* What the walker and the files for each format share. */
#ifndef GFXD_CONTAINER_FORMAT_H
#define GFXD_CONTAINER_FORMAT_H

#include "container/walk.h"
#include "elf/elf.h"

#define GFXD_BUNDLE_MAGIC "__CLANG_OFFLOAD_BUNDLE__"
#define GFXD_COMPRESSED_BUNDLE_MAGIC "CCOB"

typedef struct {
    const gfxd_visitor *visitor;
    const char *file;
    gfxd_source *source;   /* of the input itself */
    uint64_t bundle_count; /* so far, which gives the next its index */
    bool stopped;
} gfxd_walker;

/* Bytes to be identified, and what their containers said of them. */
typedef struct {
    gfxd_range range;
    unsigned depth;
    uint64_t bundle;      /* GFXD_UNKNOWN outside a bundle */
    const char *entry_id; /* NULL outside a bundle */
    gfxd_target target;   /* if its id is not empty, the visitor has said that it wants it */
    bool truncated;       /* and reported as such */
} gfxd_member;

/* One entry point for each format. */
void gfxd_walk_host(gfxd_walker *walker, const gfxd_member *member);
void gfxd_walk_code_object(gfxd_walker *walker, const gfxd_member *member, const gfxd_elf_header *header);
/* Bundles that follow one another from the start of `range`. Anything else there is damage if they are meant
 * to fill it, and otherwise their end. */
void gfxd_walk_bundle_run(gfxd_walker *walker, gfxd_range range, unsigned depth, bool fills_range);
/* The offset of the next bundle on a page boundary, or range.size. A payload can hold a magic too, so this is
 * only for when sizes cannot lead the way: after damage, and where there are no sections. */
uint64_t gfxd_find_bundle(gfxd_range range, uint64_t from);

void gfxd_walk_member(gfxd_walker *walker, const gfxd_member *member);
bool gfxd_walker_wants(const gfxd_walker *walker, const gfxd_target *target);
/* `header` is that of a code object, and otherwise NULL. */
void gfxd_walker_yield(gfxd_walker *walker, const gfxd_member *member, gfxd_image_kind kind,
                       const gfxd_elf_header *header);
/* Reports `err` if it has failed, and returns whether it has not. */
bool gfxd_walker_check(const gfxd_walker *walker, uint64_t bundle, const gfxd_target *target,
                       const gfxd_error *err);
/* The same at a member's place, but silent if the member is known to be truncated. */
bool gfxd_walker_check_member(const gfxd_walker *walker, const gfxd_member *member, const gfxd_error *err);

#endif
