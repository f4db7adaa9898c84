/* An ELF file for a CPU, which carries GPU code in its sections. */
#include "base/text.h"
#include "container/format.h"

enum { BUNDLE_ALIGNMENT = 4096 };

/* Sections that show GPU code to be there in a form that we cannot read. */
static const struct {
    const char *prefix, *name;
} unreadable_sections[] = {
    {GFXD_BUNDLE_MAGIC, "the GPU code of an -fgpu-rdc object; link it first"},
    {".llvm.offloading", "the offload binaries in .llvm.offloading"},
    {".rocm_kpack_ref", "GPU code that was moved to a kpack archive"},
};

/* Without sections, the first bundle is found by its alignment, and the rest as usual by their sizes. */
static void walk_without_sections(gfxd_walker *walker, const gfxd_member *member) {
    gfxd_error err = {0};
    for (uint64_t at = BUNDLE_ALIGNMENT; at < member->range.size && !gfxd_failed(&err);
         at += BUNDLE_ALIGNMENT) {
        char buffer[sizeof GFXD_BUNDLE_MAGIC - 1];
        gfxd_reader r = gfxd_range_read(gfxd_range_clip(member->range, at, sizeof buffer), buffer, &err);
        const gfxd_text head = gfxd_read_text(&r, r.size);
        if (gfxd_text_is(head, GFXD_BUNDLE_MAGIC) || gfxd_text_starts(head, GFXD_COMPRESSED_BUNDLE_MAGIC)) {
            gfxd_walk_bundle_run(walker, gfxd_range_clip(member->range, at, UINT64_MAX), member->depth);
            return;
        }
    }
    gfxd_walker_check_member(walker, member, &err);
}

void gfxd_walk_host(gfxd_walker *walker, const gfxd_member *member) {
    gfxd_elf elf;
    gfxd_error damage = {0}, unreadable = {0};
    gfxd_elf_open(&elf, member->range, &damage);
    const bool sound = gfxd_walker_check_member(walker, member, &damage);
    bool found = false;
    for (size_t i = 0; i < elf.section_count && !walker->stopped; i++) {
        const gfxd_section *section = &elf.sections[i];
        const gfxd_member part = {gfxd_elf_section_range(&elf, section), member->depth, GFXD_UNKNOWN};
        if (part.range.size && gfxd_text_is(section->name, ".hip_fatbin")) {
            gfxd_walk_bundles(walker, &part);
            found = true;
        }
        for (size_t j = 0; j < GFXD_COUNT(unreadable_sections) && part.range.size; j++)
            if (gfxd_text_starts(section->name, unreadable_sections[j].prefix))
                gfxd_fail(&unreadable, part.range.offset, "this version cannot read %s",
                          unreadable_sections[j].name);
    }
    gfxd_walker_check_member(walker, member, &unreadable);
    if (!found && (!sound || !elf.header.names_section || !elf.section_count))
        walk_without_sections(walker, member);
    gfxd_elf_close(&elf);
}
