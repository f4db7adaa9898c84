/* Pruning bundles that follow one another, and closing the gaps between them. */
#ifndef GFXD_REWRITE_FAT_BINARY_H
#define GFXD_REWRITE_FAT_BINARY_H

#include "rewrite/pruner.h"

/* Where a bundle was in the fat binary, and where it is now. */
typedef struct {
    uint64_t offset, size, new_offset, new_size;
} gfxd_move;

typedef struct {
    gfxd_range range;
    uint64_t address, alignment; /* of its section, or 0 */
    /* Whether the bundle at that offset can be moved. With NULL all can. */
    bool (*is_movable)(const void *context, uint64_t offset);
    const void *context;

    gfxd_patchwork content;
    gfxd_move *moves; /* in order */
    size_t count;
    bool is_changed;
} gfxd_fat_binary;

/* Fills in the second part. */
bool gfxd_prune_fat_binary(gfxd_pruner *p, gfxd_fat_binary *fat);
/* The same for the offload binaries of an object, of which each stays or goes as a whole. */
bool gfxd_prune_offload_binaries(gfxd_pruner *p, gfxd_fat_binary *fat);

#endif
