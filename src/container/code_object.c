#include "container/code_object.h"

#include "container/scan.h"

/* Returns where it ends, if nothing has vouched for that yet. */
static uint64_t check_extent(const gfxd_member *member, const gfxd_elf_header *header, gfxd_error *err) {
    if (!gfxd_elf_check_tables(header, member->range, err) || member->is_entry ||
        member->embedded != GFXD_UNKNOWN)
        return member->range.size;
    gfxd_elf elf;
    gfxd_error damage = {0};
    gfxd_elf_open(&elf, member->range, &damage);
    const uint64_t end = gfxd_failed(&damage) ? member->range.size : gfxd_elf_extent(&elf);
    gfxd_elf_close(&elf);
    if (elf.cut)
        gfxd_pass_on(err, &damage);
    return end;
}

/* What follows its end stays a part of it, as padding or a signature should, unless that is more GPU code. */
void gfxd_walk_code_object(gfxd_walker *walker, const gfxd_member *member, const gfxd_elf_header *header) {
    gfxd_error err = {0};
    gfxd_member object = *member, rest = *member;
    const uint64_t end = check_extent(member, header, &err);
    const bool is_followed = gfxd_find_any(member->range, end) < member->range.size;
    object.truncated |= !gfxd_walker_check(walker, member, &err);
    object.range.size = is_followed ? end : object.range.size;
    gfxd_walker_yield(walker, &object, GFXD_IMAGE_CODE_OBJECT, header);
    rest.range = gfxd_range_from(member->range, end);
    if (is_followed)
        gfxd_scan(walker, &rest);
}
