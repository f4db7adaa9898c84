/* Pruning an ELF object, program or library. */
#include "container/host.h"

#include "rewrite/entries.h"
#include "rewrite/pointers.h"
#include "rewrite/segments.h"

static gfxd_section_role role_of(const gfxd_elf *elf, size_t index) {
    const gfxd_section *section = &elf->sections[index];
    return gfxd_elf_section_range(elf, section).size ? gfxd_section_role_of(section->name)
                                                     : GFXD_HOST_SECTION;
}

static const char *obstacle(const gfxd_elf *elf, const size_t counts[GFXD_HOST_SECTION + 1]) {
    const gfxd_elf_header *header = &elf->header;
    const bool is_linked = header->type != GFXD_ET_REL;
    if (counts[GFXD_KPACK_REFERENCE])
        return "its GPU code is in kpack archives, one for each target; delete those that are not needed";
    if (is_linked && counts[GFXD_OFFLOAD_BINARIES])
        return "it registers offload binaries, as OpenMP does, in a way that cannot be rewritten; prune its "
               "objects before they are linked";
    if (!gfxd_edit_takes(header))
        return "only 64-bit little-endian ELF files can be rewritten";
    if (!is_linked && elf->segment_count)
        return "it is an object, but has segments (damaged file?)";
    if (is_linked && header->machine != GFXD_EM_X86_64 && header->machine != GFXD_EM_AARCH64)
        return "a linked file can be rewritten only for x86-64 and AArch64";
    if (is_linked && counts[GFXD_FAT_BINARY] > 1)
        return "a linked file with several .hip_fatbin sections cannot be rewritten";
    return NULL;
}

static bool prune_fat_binary(gfxd_pruner *p, gfxd_elf_edit *edit, size_t index) {
    gfxd_elf *elf = edit->elf;
    const gfxd_section *section = &elf->sections[index];
    gfxd_pointers pointers = {p, elf, index};
    gfxd_fat_binary fat = {gfxd_elf_section_range(elf, section), section->address, section->alignment,
                           gfxd_is_registered, &pointers};
    const bool has_bundles = role_of(elf, index) == GFXD_FAT_BINARY;
    if (!gfxd_pointers_find(&pointers) ||
        !(has_bundles ? gfxd_prune_fat_binary : gfxd_prune_offload_binaries)(p, &fat))
        return false;
    gfxd_pointers_follow(&pointers, &fat, edit);
    gfxd_error why_not = {0};
    if (fat.is_changed && elf->header.type == GFXD_ET_REL)
        gfxd_edit_replace_section(edit, index, fat.content);
    else if (fat.is_changed)
        gfxd_shrink_loaded(edit, index, fat.content, &why_not);
    if (gfxd_failed(&why_not) && !gfxd_failed(p->err))
        gfxd_pruner_warn(p, GFXD_NO_OFFSET, why_not.what);
    return fat.is_changed;
}

/* To remove a section would renumber the symbols. So one that goes is emptied, and loses the start of its
 * name, by which the bundler finds it. */
static bool prune_entry_sections(gfxd_pruner *p, gfxd_elf_edit *edit, size_t count) {
    enum { PREFIX = sizeof GFXD_BUNDLE_MAGIC - 1 };
    gfxd_elf *elf = edit->elf;
    gfxd_bundle_table table = {gfxd_arena_alloc(&elf->arena, count, sizeof(gfxd_bundle_entry), p->err)};
    for (size_t i = 0; table.entries && i < elf->section_count; i++)
        if (role_of(elf, i) == GFXD_BUNDLE_ENTRY)
            table.entries[table.count++] = (gfxd_bundle_entry){
                elf->sections[i].name.data + PREFIX, gfxd_elf_section_range(elf, &elf->sections[i])};
    const gfxd_fate *fate = table.entries ? gfxd_decide_unlinked(p, &table) : NULL;
    bool is_changed = false;
    for (size_t i = 0; fate && i < elf->section_count; i++) {
        if (role_of(elf, i) != GFXD_BUNDLE_ENTRY)
            continue;
        if (!fate->is_kept || fate->is_stripped) {
            gfxd_edit_replace_section(edit, i, fate->content);
            edit->sections[i].name_offset += fate->is_kept ? 0 : PREFIX;
            is_changed = true;
        }
        fate++;
    }
    return is_changed;
}

static void prune_sections(gfxd_pruner *p, gfxd_elf *elf, size_t entry_count, gfxd_patchwork *out) {
    gfxd_elf_edit edit;
    if (!gfxd_edit_begin(&edit, elf, out))
        return;
    bool is_changed = false;
    for (size_t i = 0; i < elf->section_count && !gfxd_failed(p->err); i++)
        if (role_of(elf, i) == GFXD_FAT_BINARY || role_of(elf, i) == GFXD_OFFLOAD_BINARIES)
            is_changed |= prune_fat_binary(p, &edit, i);
    if (entry_count && !gfxd_failed(p->err))
        is_changed |= prune_entry_sections(p, &edit, entry_count);
    if (is_changed && gfxd_elf_section_named(elf, ".llvm.lto"))
        gfxd_pruner_warn(
            p, GFXD_NO_OFFSET,
            "its bitcode for link-time optimisation keeps every target, and a link with -flto uses that");
    if (is_changed)
        gfxd_edit_finish(&edit);
    else
        gfxd_add_range(out, elf->range);
}

bool gfxd_prune_host(gfxd_pruner *p, gfxd_range range, gfxd_patchwork *out) {
    gfxd_elf elf;
    gfxd_elf_open(&elf, range, p->err);
    size_t counts[GFXD_HOST_SECTION + 1] = {0};
    for (size_t i = 0; i < elf.section_count; i++)
        counts[role_of(&elf, i)]++;
    const bool has_code = counts[GFXD_HOST_SECTION] < elf.section_count;
    const char *why = has_code ? obstacle(&elf, counts) : NULL;
    if (why)
        gfxd_fail(p->err, GFXD_NO_OFFSET, "%s", why);
    if (has_code && gfxd_pruner_survey(p, range))
        prune_sections(p, &elf, counts[GFXD_BUNDLE_ENTRY], out);
    gfxd_elf_close(&elf);
    return has_code;
}
