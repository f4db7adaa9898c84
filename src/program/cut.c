#include "program/cut.h"

/* Where no size is stated, fewer equal words than these are not taken for padding. */
enum { FEWEST_UNSTATED = 4 };

/* From `pos` to `end`, between which no symbol lies. */
static bool cut_span(gfxd_function *f, gfxd_decoding as, size_t pos, size_t end) {
    const gfxd_reader code = f->code;
    gfxd_insn *next = f->insns + f->count_with_padding;
    unsigned flags = 0;
    for (unsigned size; pos < end; pos += size) {
        const gfxd_encoding *d = gfxd_decoder_recall(f->decoder, as, &code, pos, &size);
        if (GFXD_UNLIKELY(!d || size > end - pos)) {
            d = gfxd_decoder_read(f->decoder, as, (gfxd_reader){code.data, end, pos, code.origin, code.err},
                                  f->err);
            if (!d)
                return false;
            size = d->size;
        }
        *next++ = (gfxd_insn){d, (uint32_t)pos, (uint8_t)size, d->category, d->flags};
        flags |= d->flags;
    }
    f->count_with_padding = (uint32_t)(next - f->insns);
    f->flags |= flags;
    return true;
}

/* Padding lies past all that is named, stated to be code or branched to.  */
static uint32_t count_before_padding(const gfxd_function *f) {

    const gfxd_region *region = f->region;
    const uint64_t start = region->symbol->value, stated = region->symbol->size;
    const uint64_t named = region->symbols.items[region->symbols.count - 1].value - start + 1;
    const uint64_t least = stated > named ? stated : named;
    const uint32_t all = f->count_with_padding;
    uint32_t count = all;
    while (count && f->insns[count - 1].size == 4 && f->insns[count - 1].offset >= least &&
           f->insns[count - 1].is->bits[0] == f->insns[all - 1].is->bits[0])
        count--;
    for (uint32_t i = 0; i < count && count < all; i++) {
        if (!(f->insns[i].flags & GFXD_HAS_TARGET))
            continue;
        const uint64_t target = gfxd_branch_target(f, i);
        if (target - start >= f->insns[count].offset && target - start < region->size)
            count = gfxd_insn_around(f, target) + 1;
    }
    return stated || all - count >= FEWEST_UNSTATED ? count : all;
}

bool gfxd_may_be_padded(const gfxd_elf *elf, const gfxd_region *region, gfxd_error *err) {
    uint8_t buffer[4 * FEWEST_UNSTATED];
    if (region->symbol->size || region->size < sizeof buffer)
        return region->symbol->size;
    gfxd_reader tail = gfxd_range_read(
        gfxd_range_clip(gfxd_region_range(elf, region, 0), region->size - sizeof buffer, sizeof buffer),
        buffer, err);
    const uint64_t word = gfxd_read_le(&tail, 4);
    while (gfxd_reader_left(&tail))
        if (gfxd_read_le(&tail, 4) != word)
            return false;
    return true;
}

bool gfxd_cut(gfxd_function *f) {
    const gfxd_region *region = f->region;
    /* Only the bytes before a symbol or the end can be less than a word. */
    f->insns =
        gfxd_arena_alloc(&f->arena, region->size / 4 + region->symbols.count + 1, sizeof *f->insns, f->err);
    if (!f->insns)
        return false;
    gfxd_decoding as = gfxd_decoding_of(region->isa);
    as.is_data = gfxd_is_data_symbol(region->symbol);
    size_t pos = region->header_size;
    for (size_t i = 0; i <= region->symbols.count; i++) {
        const size_t end =
            (size_t)(i < region->symbols.count ? region->symbols.items[i].value - region->symbol->value
                                               : region->size);
        if (end <= pos)
            continue;
        if (!cut_span(f, as, pos, end))
            return false;
        pos = end;
    }
    f->count = count_before_padding(f);
    f->size_before_padding =
        f->count < f->count_with_padding ? f->insns[f->count].offset : (size_t)region->size;
    return true;
}
