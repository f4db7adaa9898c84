#include "program/function.h"

#include "base/number.h"

#include <stdlib.h>

static uint32_t count_below(const gfxd_function *f, uint64_t offset) {
    uint32_t low = 0, high = f->count_with_padding;
    while (low < high) {
        const uint32_t middle = low + (high - low) / 2;
        if (f->insns[middle].offset < offset)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

uint32_t gfxd_insn_around(const gfxd_function *f, uint64_t address) {
    const uint64_t offset = address - f->region->symbol->value;
    const uint32_t count = offset < f->region->size ? count_below(f, offset + 1) : 0;
    return count ? count - 1 : GFXD_NO_INDEX;
}

uint32_t gfxd_insn_at(const gfxd_function *f, uint64_t address) {
    const uint32_t index = gfxd_insn_around(f, address);
    return index < f->count && gfxd_address_of(f, index) == address ? index : GFXD_NO_INDEX;
}

gfxd_reader gfxd_insn_bytes(const gfxd_function *f, uint32_t index) {
    gfxd_reader code = f->code;
    gfxd_read_bytes(&code, f->insns[index].offset);
    return gfxd_read_part(&code, f->insns[index].size);
}

gfxd_relocs gfxd_insn_relocs(const gfxd_function *f, uint32_t index) {
    if (!f->relocs->count)
        return *f->relocs;
    return gfxd_relocs_within(f->relocs, f->region->symbol->section, gfxd_address_of(f, index),
                              f->insns[index].size);
}

uint32_t gfxd_own_count(const gfxd_function *f) {
    const uint64_t stated = f->region->symbol->size;
    return stated > f->region->header_size && stated < f->size_before_padding ? count_below(f, stated)
                                                                              : f->count;
}

static int compare_with_reference(const void *address, const void *reference) {
    return gfxd_compare(*(const uint64_t *)address, ((const gfxd_reference *)reference)->address);
}

gfxd_reference gfxd_reference_of(const gfxd_function *f, uint32_t index) {
    const uint64_t address = gfxd_address_of(f, index);
    const gfxd_reference *found = f->reference_count ? bsearch(&address, f->references, f->reference_count,
                                                               sizeof *found, compare_with_reference)
                                                     : NULL;
    if (found)
        return *found;
    if (!(f->insns[index].flags & GFXD_HAS_TARGET))
        return (gfxd_reference){address};
    return (gfxd_reference){address,
                            f->insns[index].category == GFXD_CLASS_CALL ? GFXD_REFERS_BY_CALL
                                                                        : GFXD_REFERS_BY_JUMP,
                            {.value = gfxd_branch_target(f, index)}};
}

static int compare_with_label(const void *address, const void *label) {
    return gfxd_compare(*(const uint64_t *)address, ((const gfxd_label *)label)->address);
}

const gfxd_label *gfxd_label_at(const gfxd_function *f, uint64_t address) {
    return f->label_count
               ? bsearch(&address, f->labels, f->label_count, sizeof *f->labels, compare_with_label)
               : NULL;
}

uint32_t gfxd_block_of(const gfxd_function *f, uint32_t index) {
    uint32_t low = 0;
    for (uint32_t high = f->block_count; high - low > 1;) {
        const uint32_t middle = low + (high - low) / 2;
        if (f->blocks[middle].first <= index)
            low = middle;
        else
            high = middle;
    }
    return low;
}

uint32_t gfxd_spill_lane(const gfxd_encoding *decoded) {
    enum { LANES = 64 };
    const gfxd_operand *o = decoded->operands;
    if (decoded->operand_count != 3 || o[2].is.kind != GFXD_OPERAND_INTEGER)
        return GFXD_NO_INDEX;
    const bool writes = gfxd_is(decoded, GFXD_OP_V_WRITELANE_B32);
    const gfxd_referent vgpr = o[writes ? 0 : 1].is;
    if (vgpr.kind != GFXD_OPERAND_VGPR || !(writes || gfxd_is(decoded, GFXD_OP_V_READLANE_B32)))
        return GFXD_NO_INDEX;
    return (uint32_t)vgpr.index * LANES + (uint32_t)o[2].is.index % LANES;
}
