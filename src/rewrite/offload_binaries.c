/* The code that OpenMP and clang's new offload driver leave in an object for the linker. */
#include "container/offload.h"
#include "container/window.h"
#include "rewrite/entries.h"
#include "rewrite/fat_binary.h"

static bool read_all(gfxd_pruner *p, gfxd_fat_binary *fat, gfxd_bundle_table *table) {
    gfxd_window w;
    gfxd_window_open(&w, fat->range);
    for (uint64_t at = 0; (at = gfxd_window_skip_zeros(&w, at, p->err)) < fat->range.size;) {
        fat->moves = gfxd_arena_grow(p->arena, fat->moves, fat->count, sizeof *fat->moves, p->err);
        table->entries =
            gfxd_arena_grow(p->arena, table->entries, table->count, sizeof *table->entries, p->err);
        if (!fat->moves || !table->entries)
            return false;
        const uint64_t size = gfxd_offload_read_entry(gfxd_range_from(fat->range, at),
                                                      &table->entries[table->count++], p->arena, p->err);
        if (!size)
            return false;
        fat->moves[fat->count++] = (gfxd_move){at, size};
        at += size;
    }
    return !gfxd_failed(p->err);
}

bool gfxd_prune_offload_binaries(gfxd_pruner *p, gfxd_fat_binary *fat) {
    enum { ALIGNMENT = 8 };
    fat->content = (gfxd_patchwork){p->arena, p->err};
    gfxd_bundle_table table = {0};
    const gfxd_fate *fates = read_all(p, fat, &table) ? gfxd_decide_unlinked(p, &table) : NULL;
    for (size_t i = 0; fates && i < fat->count; i++) {
        gfxd_move *move = &fat->moves[i];
        if (fates[i].is_stripped)
            return gfxd_fail(p->err, fat->range.offset + move->offset,
                             "code in an offload binary cannot be stripped");
        gfxd_add_zeros(&fat->content, gfxd_padding(fat->content.size, ALIGNMENT));
        move->new_offset = fat->content.size;
        move->new_size = fates[i].is_kept ? move->size : 0;
        gfxd_add_range(&fat->content, gfxd_range_clip(fat->range, move->offset, move->new_size));
        fat->is_changed |= !fates[i].is_kept;
    }
    return !gfxd_failed(p->err);
}
