/* LLVM bitcode and SPIR-V, which are not machine code yet. */
#include "container/format.h"
#include "container/scan.h"

/* Bitcode ends with a table of strings, whose last are the triple and the source's name. */
static bool is_for_amd_gpu(gfxd_range range, gfxd_error *err) {
    static const char *const triples[] = {"amdgcn-amd-", "amdgcn-mesa-", "amdgcn-unknown-", "amdgcn--"};
    uint8_t buffer[4096];
    const uint64_t start = range.size > sizeof buffer ? range.size - sizeof buffer : 0;
    const gfxd_reader tail = gfxd_range_read(gfxd_range_from(range, start), buffer, err);
    for (size_t i = 0; i < GFXD_COUNT(triples); i++)
        if (memmem(tail.data, tail.size, triples[i], strlen(triples[i])))
            return true;
    return false;
}

/* A host object made with -flto holds its GPU code as a constant: eight bits a byte, but from any bit on. */
static void scan_at_every_bit(gfxd_walker *walker, const gfxd_member *member, gfxd_error *err) {
    gfxd_scan(walker, member);
    if (walker->options->reading == GFXD_READ_TABLES)
        return;
    gfxd_arena arena = {0};
    const gfxd_reader bits = gfxd_range_load(member->range, &arena, err);
    for (unsigned shift = 1; shift < 8 && !walker->stopped && !gfxd_failed(err); shift++) {
        uint8_t *bytes = NULL;
        gfxd_source *source = gfxd_source_allocate(bits.size, &bytes, err);
        uint64_t pair = 0;
        for (size_t i = 0; source && gfxd_peek_le(&bits, i, 2, &pair); i++)
            bytes[i] = (uint8_t)(pair >> shift);
        gfxd_member shifted = *member;
        shifted.range = (gfxd_range){source, 0, source ? bits.size : 0};
        gfxd_scan(walker, &shifted);
        gfxd_source_release(source);
    }
    gfxd_arena_free(&arena);
}

void gfxd_walk_bitcode(gfxd_walker *walker, const gfxd_member *member) {
    gfxd_error err = {0};
    if (member->entry_id && !strstr(member->entry_id, "-amdg"))
        gfxd_walker_yield(walker, member, GFXD_IMAGE_OTHER, NULL);
    else if (member->is_entry || is_for_amd_gpu(member->range, &err))
        gfxd_walker_yield(walker, member, GFXD_IMAGE_BITCODE, NULL);
    else
        scan_at_every_bit(walker, member, &err);
    gfxd_walker_check(walker, member, &err);
}

/* Outside a bundle, only the version of its generator tells AMD's SPIR-V from a shader's. */
void gfxd_walk_spirv(gfxd_walker *walker, const gfxd_member *member) {
    enum { GENERATOR_AT = 8, AMD_VERSION = 0xffff };
    gfxd_error err = {0};
    uint8_t buffer[GENERATOR_AT + 2];
    const gfxd_reader head = gfxd_range_head(member->range, buffer, sizeof buffer, &err);
    uint64_t version = 0;
    gfxd_member module = *member;
    if (!module.is_entry && gfxd_peek_le(&head, GENERATOR_AT, 2, &version) && version == AMD_VERSION) {
        module.target = gfxd_target_parse(gfxd_text_of("amdgcnspirv"));
        module.is_entry = gfxd_walker_wants(walker, &module.target);
    }
    if (gfxd_walker_check(walker, member, &err) && module.is_entry)
        gfxd_walker_yield(walker, &module, GFXD_IMAGE_SPIRV, NULL);
}
