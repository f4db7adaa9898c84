#include "container/scan.h"

#include "container/compressed.h"
#include "container/offload.h"
#include "container/package.h"
#include "container/search.h"
#include "container/signatures.h"

static bool is_code_object(gfxd_range range, gfxd_reader head) {
    (void)range;
    gfxd_error unsound = {0};
    head.err = &unsound;
    gfxd_elf_header header;
    return gfxd_elf_read_header(&head, &header) && header.machine == GFXD_EM_AMDGPU && header.type &&
           header.type <= GFXD_ET_DYN && (header.sections_offset || header.segment_count);
}

static const gfxd_signature plain_bundle = {GFXD_TEXT(GFXD_BUNDLE_MAGIC), 6, gfxd_is_bundle};
static const gfxd_signature compressed_bundle = {GFXD_TEXT(GFXD_COMPRESSED_MAGIC), 2, gfxd_is_compressed};
static const gfxd_signature code_object = {GFXD_TEXT(GFXD_ELF_MAGIC), 0, is_code_object};

static const gfxd_signature *const bundles[] = {&plain_bundle, &compressed_bundle};
static const gfxd_signature *const all[] = {&plain_bundle, &compressed_bundle, &gfxd_offload_signature,
                                            &code_object};

uint64_t gfxd_find_bundle(gfxd_range range, uint64_t from) {
    return gfxd_search_quietly(range, from, bundles, GFXD_COUNT(bundles));
}

uint64_t gfxd_find_any(gfxd_range range, uint64_t from) {
    return gfxd_search_quietly(range, from, all, GFXD_COUNT(all));
}

/* Returns how far to go on. An ELF file states no size, so its tables decide. */
static uint64_t walk_embedded(gfxd_walker *walker, const gfxd_member *data, gfxd_range rest) {
    gfxd_elf elf;
    gfxd_error damage = {0}, cut = {0}, err = {0};
    gfxd_elf_open(&elf, rest, &damage);
    gfxd_member object = gfxd_member_inside(data, gfxd_range_clip(rest, 0, gfxd_elf_extent(&elf)));
    const bool is_cut = !gfxd_elf_check_tables(&elf.header, rest, &cut);
    gfxd_arena_check(&elf.arena, &err);
    gfxd_elf_close(&elf);
    if (!gfxd_walker_check(walker, data, &err) || !gfxd_walker_enter(walker, &object))
        return 1;
    if (gfxd_failed(&damage) && !is_cut) {
        gfxd_fail(&err, rest.offset, "what starts like a code object here is passed over: %s", damage.what);
        gfxd_walker_warn(walker, data, &err);
        return 1;
    }
    object.embedded = walker->embedded_count++;
    gfxd_walk_member(walker, &object);
    return is_cut ? 1 : object.range.size;
}

void gfxd_scan(gfxd_walker *walker, const gfxd_member *member) {
    if (walker->options->reading == GFXD_READ_TABLES)
        return;
    gfxd_error err = {0};
    gfxd_read_ahead ahead = {0};
    const gfxd_signature *found = NULL;
    for (uint64_t at = 0;
         !walker->stopped && (found = gfxd_search(member->range, &at, all, GFXD_COUNT(all), &err));) {
        const gfxd_range rest = gfxd_range_from(member->range, at);
        if (found == &code_object) {
            at += walk_embedded(walker, member, rest);
            continue;
        }
        const gfxd_member bundle = gfxd_member_bundle(walker, member, rest);
        if (found == &gfxd_offload_signature) {
            at += gfxd_walk_offload_binary(walker, &bundle).size;
            continue;
        }
        const gfxd_extent extent = found == &plain_bundle ? gfxd_walk_bundle(walker, &bundle, NULL, NULL)
                                                          : gfxd_walk_compressed(walker, &bundle, &ahead);
        /* An entry that is cut short is not to be found a second time. */
        at += extent.is_sure || found != &plain_bundle ? extent.size : gfxd_find_bundle(rest, extent.size);
    }
    gfxd_read_ahead_end(&ahead);
    gfxd_walker_check(walker, member, &err);
}

void gfxd_walk_unknown(gfxd_walker *walker, const gfxd_member *member) {
    if (walker->options->reading != GFXD_READ_TABLES)
        (gfxd_ends_as_zip(member->range) ? gfxd_walk_zip : gfxd_scan)(walker, member);
}
