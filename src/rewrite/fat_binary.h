/* Rewriting a fat binary: bundles that follow one another, and move as those before them change size. */
#ifndef GFXD_REWRITE_FAT_BINARY_H
#define GFXD_REWRITE_FAT_BINARY_H

#include "rewrite/rewriter.h"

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

    gfxd_piece_table content;
    gfxd_move *moves; /* in order */
    size_t count;
    bool is_changed;
} gfxd_fat_binary;

/* The caller sets the fields up to `context`, and this fills in the others. */
bool gfxd_rewrite_fat_binary(gfxd_rewriter *rw, gfxd_fat_binary *fat);

#endif
