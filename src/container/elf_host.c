/* ELF files for any machine but the GPU. */
#include "container/host.h"

void gfxd_walk_elf_host(gfxd_walker *walker, const gfxd_member *member) {
    gfxd_elf elf;
    gfxd_error err = {0};
    gfxd_host host = {0};
    gfxd_elf_open(&elf, member->range, &err);
    for (size_t i = 0; i < elf.section_count; i++)
        gfxd_host_add(&host, elf.sections[i].name, gfxd_elf_section_range(&elf, &elf.sections[i]), &err);
    gfxd_elf_close(&elf);
    gfxd_walker_check(walker, member, &err);
    gfxd_host_walk(&host, walker, member);
}
