#include "rewrite/offload_binaries.h"

#include "container/offload.h"
#include "container/window.h"

enum { ALIGNMENT = 8, WORD = 8 };
enum {
    BINARY_SIZE_AT = 8,
    ENTRY_OFFSET_AT = 16,
    IMAGE_SIZE_AT = 32
}; /* two in the header, one in the entry */

static bool read_all(gfxd_rewriter *rw, gfxd_fat_binary *fat, gfxd_bundle_table *table) {
    gfxd_window w;
    gfxd_window_open(&w, fat->range);
    for (uint64_t at = 0; (at = gfxd_window_skip_zeros(&w, at, rw->err)) < fat->range.size;) {
        fat->moves = gfxd_arena_grow(rw->arena, fat->moves, fat->count, sizeof *fat->moves, rw->err);
        table->entries =
            gfxd_arena_grow(rw->arena, table->entries, table->count, sizeof *table->entries, rw->err);
        if (!fat->moves || !table->entries)
            return false;
        const uint64_t size = gfxd_offload_read_entry(gfxd_range_from(fat->range, at),
                                                      &table->entries[table->count++], rw->arena, rw->err);
        if (!size)
            return false;
        fat->moves[fat->count++] = (gfxd_move){at, size};
        at += size;
    }
    return !gfxd_failed(rw->err);
}

/* LLVM writes the image last, so only two sizes change. In any other layout, offsets would change too. */
static void add_with_new_image(gfxd_piece_table *out, gfxd_range binary, const gfxd_decision *decision) {
    const gfxd_range image = decision->entry->range;
    uint8_t buffer[WORD];
    gfxd_reader r = gfxd_range_head(gfxd_range_from(binary, ENTRY_OFFSET_AT), buffer, WORD, out->err);
    const uint64_t size_at = gfxd_read_le(&r, WORD) + IMAGE_SIZE_AT, image_at = image.offset - binary.offset,
                   end = image_at + decision->content.size, padding = gfxd_padding(end, ALIGNMENT);
    if (size_at + WORD > image_at || binary.size - image_at - image.size >= ALIGNMENT) {
        gfxd_fail(out->err, binary.offset,
                  "the image is not the last part of its offload binary, and so cannot be replaced");
        return;
    }
    const gfxd_range head = gfxd_range_clip(binary, 0, image_at);
    gfxd_add_range(out, gfxd_range_clip(head, 0, BINARY_SIZE_AT));
    gfxd_add_le(out, end + padding, WORD);
    gfxd_add_range(out, gfxd_range_clip(head, ENTRY_OFFSET_AT, size_at - ENTRY_OFFSET_AT));
    gfxd_add_le(out, decision->content.size, WORD);
    gfxd_add_range(out, gfxd_range_from(head, size_at + WORD));
    gfxd_add_all(out, &decision->content);
    gfxd_add_zeros(out, padding);
}

bool gfxd_rewrite_offload_binaries(gfxd_rewriter *rw, gfxd_fat_binary *fat) {
    fat->content = (gfxd_piece_table){rw->arena, rw->err};
    gfxd_bundle_table table = {0};
    const gfxd_decision *decisions =
        read_all(rw, fat, &table) ? gfxd_ask_client(rw, &table, GFXD_FORM_OFFLOAD_BINARIES) : NULL;
    for (size_t i = 0; decisions && i < fat->count; i++) {
        gfxd_move *move = &fat->moves[i];
        const gfxd_range binary = gfxd_range_clip(fat->range, move->offset, move->size);
        gfxd_add_zeros(&fat->content, gfxd_padding(fat->content.size, ALIGNMENT));
        move->new_offset = fat->content.size;
        if (decisions[i].action == GFXD_KEEP_IMAGE)
            gfxd_add_range(&fat->content, binary);
        else if (decisions[i].action == GFXD_REPLACE_IMAGE)
            add_with_new_image(&fat->content, binary, &decisions[i]);
        move->new_size = fat->content.size - move->new_offset;
        fat->is_changed |= decisions[i].action != GFXD_KEEP_IMAGE;
    }
    return !gfxd_failed(rw->err);
}
