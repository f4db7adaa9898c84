#include "rewrite/fat_binary.h"

#include "container/compressed.h"
#include "container/window.h"
#include "rewrite/compress.h"
#include "rewrite/entries.h"

enum { HIP_ALIGNMENT = 4096 };

typedef struct {
    uint64_t size; /* in the input */
    bool is_changed;
    gfxd_patchwork content; /* even if it is not */
} pruned_bundle;

/* No field has it, but the first payload is at its first multiple. */
static uint64_t payload_alignment(gfxd_range bundle, const gfxd_bundle_table *table) {
    uint64_t offsets = 0;
    for (size_t i = 0; i < table->count; i++)
        offsets |= table->entries[i].range.size ? table->entries[i].range.offset - bundle.offset : 0;
    return offsets ? gfxd_common_alignment(offsets, 0) : 1;
}

/* Each is written by itself, so images that share their bytes could make the copy any size. */
static bool has_room_for_all(const gfxd_bundle_table *table, uint64_t alignment) {
    uint64_t needed = 0;
    for (size_t i = 0; i < table->count && needed <= table->size; i++)
        needed += table->entries[i].range.size + gfxd_padding(table->entries[i].range.size, alignment);
    return needed <= table->size;
}

static void write_bundle(const gfxd_bundle_table *table, const gfxd_fate *fates, uint64_t alignment,
                         gfxd_patchwork *out) {
    uint64_t count = 0, id_bytes = 0;
    for (size_t i = 0; i < table->count; i++) {
        count += fates[i].is_kept;
        id_bytes += fates[i].is_kept ? strlen(table->entries[i].id) : 0;
    }
    uint8_t *at = gfxd_add_room(out, gfxd_bundle_table_size(count, id_bytes));
    if (!at)
        return;
    at = gfxd_put_le(mempcpy(at, GFXD_BUNDLE_MAGIC, strlen(GFXD_BUNDLE_MAGIC)), count, 8);
    for (size_t i = 0; i < table->count; i++) {
        if (!fates[i].is_kept)
            continue;
        const gfxd_text id = gfxd_text_of(table->entries[i].id);
        gfxd_add_zeros(out, gfxd_padding(out->size, alignment));
        at = gfxd_put_le(gfxd_put_le(at, out->size, 8), fates[i].content.size, 8);
        at = mempcpy(gfxd_put_le(at, id.size, 8), id.data, id.size);
        gfxd_add_all(out, &fates[i].content);
    }
}

static pruned_bundle prune_plain(gfxd_pruner *p, gfxd_range range, bool will_be_compressed) {
    pruned_bundle b = {.content = {p->arena, p->err}};
    gfxd_bundle_table table;
    if (!gfxd_bundle_read_table(range, &table, p->arena, p->err))
        return b;
    b.size = table.size;
    const uint64_t alignment = payload_alignment(range, &table);
    if (!has_room_for_all(&table, alignment))
        gfxd_fail(p->err, range.offset, "the images of the bundle overlap (damaged file?)");
    const gfxd_fate *fates = gfxd_decide_entries(p, &table);
    for (size_t i = 0; fates && i < table.count; i++) {
        b.is_changed |= !fates[i].is_kept || fates[i].is_stripped;
        if (!fates[i].is_kept || !will_be_compressed)
            continue;
        b.is_changed |= p->options->compresses && fates[i].modern_id != table.entries[i].id;
        table.entries[i].id = fates[i].modern_id;
    }
    if (b.is_changed)
        write_bundle(&table, fates, alignment, &b.content);
    else
        gfxd_add_range(&b.content, gfxd_range_clip(range, 0, b.size));
    return b;
}

/* It stays compressed, since a linked file has no room for more. */
static pruned_bundle prune_compressed(gfxd_pruner *p, gfxd_range range) {
    const gfxd_unpacked_bundle unpacked = gfxd_unpack_bundle(range, &p->budget, p->err);
    pruned_bundle b = {unpacked.stored_size, .content = {p->arena, p->err}};
    if (!unpacked.content.source)
        return b;
    if (!gfxd_pruner_survey(p, unpacked.content)) /* that of the whole file has left it packed */
        p->place = gfxd_place_of(p->bundle_count, GFXD_UNKNOWN, NULL);
    const pruned_bundle plain = prune_plain(p, unpacked.content, true);
    const bool is_as_asked = unpacked.is_zstd && unpacked.version >= GFXD_USUAL_CCOB_VERSION;
    b.is_changed = plain.is_changed || (p->options->compresses && !is_as_asked);
    if (gfxd_failed(p->err))
        p->err->offset = range.offset; /* the other one is in no file */
    else if (b.is_changed)
        b.content = gfxd_compress_bundle(&plain.content, unpacked.version, b.size);
    else
        gfxd_add_range(&b.content, gfxd_range_clip(range, 0, b.size));
    gfxd_source_release(unpacked.content.source);
    return b;
}

static pruned_bundle prune_bundle(gfxd_pruner *p, gfxd_range range) {
    p->place = gfxd_place_of(p->bundle_count, GFXD_UNKNOWN, NULL);
    if (gfxd_range_starts(range, GFXD_COMPRESSED_MAGIC, p->err))
        return prune_compressed(p, range);
    pruned_bundle b = prune_plain(p, range, p->options->compresses);
    if (p->options->compresses && !gfxd_failed(p->err))
        b = (pruned_bundle){b.size, true,
                            gfxd_compress_bundle(&b.content, GFXD_USUAL_CCOB_VERSION, UINT64_MAX)};
    return b;
}

static uint64_t new_offset(gfxd_pruner *p, const gfxd_fat_binary *fat, uint64_t offset) {
    const uint64_t most = fat->alignment > HIP_ALIGNMENT && fat->alignment < fat->range.size ? fat->alignment
                                                                                             : HIP_ALIGNMENT,
                   end = fat->content.size, alignment = gfxd_common_alignment(fat->address + offset, most),
                   next = end + gfxd_padding(fat->address + end, alignment);
    if (!fat->count || next == offset)
        return offset;
    if (!fat->is_movable || fat->is_movable(fat->context, offset))
        return next;
    if (end > offset)
        gfxd_fail(p->err, fat->range.offset + offset, "it cannot move, and the bundles before it would grow");
    else
        gfxd_pruner_warn(p, fat->range.offset + offset,
                         "no wrapper record points at it, so it stays at its address and less is saved");
    return offset;
}

bool gfxd_prune_fat_binary(gfxd_pruner *p, gfxd_fat_binary *fat) {
    fat->content = (gfxd_patchwork){p->arena, p->err};
    gfxd_window w;
    gfxd_window_open(&w, fat->range);
    for (uint64_t at = 0; (at = gfxd_window_skip_zeros(&w, at, p->err)) < fat->range.size;) {
        const pruned_bundle b = prune_bundle(p, gfxd_range_from(fat->range, at));
        fat->moves = gfxd_arena_grow(p->arena, fat->moves, fat->count, sizeof *fat->moves, p->err);
        if (!fat->moves || gfxd_failed(p->err))
            return false;
        const gfxd_move move = {at, b.size, new_offset(p, fat, at), b.content.size};
        fat->moves[fat->count++] = move;
        fat->is_changed |= b.is_changed;
        gfxd_add_zeros(&fat->content, move.new_offset - fat->content.size);
        gfxd_add_all(&fat->content, &b.content);
        at += b.size;
    }
    if (gfxd_failed(p->err))
        return false;
    p->place = (gfxd_place){""};
    return true;
}
