/* An AMDGPU ELF file, where the descent ends. */
#include "container/format.h"

/* An entry's size or the scan has vouched for the bytes already, so the header alone is consulted. */
static bool is_whole(const gfxd_member *member, const gfxd_elf_header *header, gfxd_error *err) {
    if (!gfxd_elf_check_tables(header, member->range, err))
        return false;
    if (member->is_entry || member->embedded != GFXD_UNKNOWN)
        return true;
    gfxd_elf elf;
    gfxd_error damage = {0};
    gfxd_elf_open(&elf, member->range, &damage);
    gfxd_elf_close(&elf);
    return !elf.cut || gfxd_pass_on(err, &damage);
}

void gfxd_walk_code_object(gfxd_walker *walker, const gfxd_member *member, const gfxd_elf_header *header) {
    gfxd_error err = {0};
    gfxd_member checked = *member;
    checked.truncated |= !is_whole(member, header, &err);
    gfxd_walker_check(walker, member, &err);
    gfxd_walker_yield(walker, &checked, GFXD_IMAGE_CODE_OBJECT, header);
}
