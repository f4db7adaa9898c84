/* An ELF file for a CPU, which carries GPU code in its sections. */
#include "base/text.h"
#include "container/format.h"

enum { EM_HSAIL = 0xaf5a, EM_HSAIL_64 = 0xaf5b };

/* Sections that show GPU code to be there in a form that we cannot read. */
static const struct {
    const char *prefix, *name;
} unreadable_sections[] = {
    {GFXD_BUNDLE_MAGIC, "the GPU code of an -fgpu-rdc object; link it first"},
    {".llvm.offloading", "the offload binaries in .llvm.offloading"},
    {".rocm_kpack_ref", "GPU code that was moved to a kpack archive"},
};

void gfxd_walk_host(gfxd_walker *walker, const gfxd_member *member) {
    gfxd_elf elf;
    gfxd_error damage = {0}, unreadable = {0};
    gfxd_elf_open(&elf, member->range, &damage);
    const bool sound = gfxd_walker_check_member(walker, member, &damage);
    if (elf.header.machine == EM_HSAIL || elf.header.machine == EM_HSAIL_64)
        gfxd_fail(&unreadable, GFXD_NO_OFFSET, "this version cannot read a binary of AMD's OpenCL driver");
    bool found = false;
    for (size_t i = 0; i < elf.section_count && !walker->stopped; i++) {
        const gfxd_section *section = &elf.sections[i];
        const gfxd_range part = gfxd_elf_section_range(&elf, section);
        if (part.size && gfxd_text_is(section->name, ".hip_fatbin")) {
            gfxd_walk_bundle_run(walker, part, member->depth, true);
            found = true;
        }
        for (size_t j = 0; j < GFXD_COUNT(unreadable_sections) && part.size; j++)
            if (gfxd_text_starts(section->name, unreadable_sections[j].prefix))
                gfxd_fail(&unreadable, part.offset, "this version cannot read %s",
                          unreadable_sections[j].name);
    }
    gfxd_walker_check_member(walker, member, &unreadable);
    if (!found && (!sound || !elf.header.names_section || !elf.section_count)) {
        const uint64_t first = gfxd_find_bundle(member->range, 0);
        gfxd_walk_bundle_run(walker, gfxd_range_clip(member->range, first, UINT64_MAX), member->depth, false);
    }
    gfxd_elf_close(&elf);
}
