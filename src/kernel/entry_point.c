#include "kernel/entry_point.h"

#include "elf/amdgpu_relocations.h"

#include <stdlib.h>

static const char *fault_at(const gfxd_elf *elf, const gfxd_kernel *kernel, uint32_t section,
                            uint64_t entry) {
    const gfxd_symbol *function = kernel->function;
    const bool is_linked = elf->header.type != GFXD_ET_REL;
    const bool at_symbol =
        function && function->value == entry && (is_linked || function->section == section);
    const gfxd_section *code = &elf->sections[section];
    if (!at_symbol && (!(code->flags & GFXD_SHF_EXECINSTR) || (!is_linked && entry >= code->size)))
        return "the entry point is outside the code";
    if (entry % GFXD_ENTRY_ALIGNMENT)
        return "the entry point is not a multiple of 256";
    if (!is_linked && code->alignment < GFXD_ENTRY_ALIGNMENT)
        return "the entry point's section is not aligned to 256 bytes";
    return function && !at_symbol ? "the entry point is not at the kernel's symbol" : NULL;
}

static const char *fault_before_relocation(const gfxd_elf *elf, const gfxd_kernel *kernel) {
    const uint64_t offset = gfxd_descriptor_reservation(kernel->descriptor).entry_offset;
    if (kernel->descriptor->size == GFXD_KERNEL_CODE_SIZE)
        return offset == gfxd_kernel_header_size(kernel)
                   ? NULL
                   : "the entry point is not in the code that follows the header";
    const gfxd_symbol *own = kernel->descriptor_symbol;
    const uint64_t entry = own->value + offset;
    const bool is_at_symbol =
        kernel->function && kernel->function->value == entry; /* which spares a search */
    if (elf->header.type != GFXD_ET_REL)
        return fault_at(elf, kernel,
                        is_at_symbol ? kernel->function->section : gfxd_elf_section_at(elf, entry), entry);
    return offset ? fault_at(elf, kernel, own->section, entry) : "no relocation fills in the entry point";
}

static int compare_descriptors(const void *left, const void *right) {
    return gfxd_compare_symbols((*(const gfxd_kernel *const *)left)->descriptor_symbol,
                                (*(const gfxd_kernel *const *)right)->descriptor_symbol);
}

static void apply_relocations(gfxd_elf *elf, const gfxd_section *table, gfxd_kernel *const *sorted,
                              size_t count, gfxd_error *err) {
    const gfxd_relocations all = gfxd_elf_relocations(elf, table, err);
    const gfxd_symbols symbols = gfxd_elf_symbols_in(elf, table->link, err);
    for (const gfxd_relocation *r = all.items; r < all.items + all.count; r++) {
        const gfxd_symbol place = {.value = r->offset - GFXD_ENTRY_OFFSET_AT, .section = table->info};
        const gfxd_kernel *key = &(gfxd_kernel){.descriptor_symbol = &place};
        gfxd_kernel *const *found = (gfxd_kernel *const *)bsearch((const void *)&key, (const void *)sorted,
                                                                  count, sizeof *sorted, compare_descriptors);
        if (!found || r->type != GFXD_R_REL64 || r->symbol >= symbols.count)
            continue;
        const gfxd_symbol *code = &symbols.items[r->symbol];
        const uint64_t addend = table->type == GFXD_SHT_RELA
                                    ? (uint64_t)r->addend
                                    : gfxd_descriptor_reservation((*found)->descriptor).entry_offset;
        /* Code that another object defines can be judged only once the two are linked. */
        (*found)->entry_fault =
            code->section ? fault_at(elf, *found, code->section, code->value + addend - GFXD_ENTRY_OFFSET_AT)
                          : NULL;
    }
}

void gfxd_judge_entries(gfxd_elf *elf, gfxd_kernel_list kernels, gfxd_error *err) {
    gfxd_kernel **sorted = (gfxd_kernel **)gfxd_arena_alloc(&elf->arena, kernels.count, sizeof *sorted, err);
    size_t count = 0;
    for (gfxd_kernel *kernel = kernels.items; sorted && kernel < kernels.items + kernels.count; kernel++) {
        if (!kernel->descriptor)
            continue;
        kernel->entry_fault = fault_before_relocation(elf, kernel);
        if (kernel->descriptor->size == GFXD_DESCRIPTOR_SIZE)
            sorted[count++] = kernel;
    }
    if (elf->header.type != GFXD_ET_REL || !count)
        return;
    qsort((void *)sorted, count, sizeof *sorted, compare_descriptors);
    for (const gfxd_section *table = elf->sections; table < elf->sections + elf->section_count; table++)
        if ((table->type == GFXD_SHT_RELA || table->type == GFXD_SHT_REL) &&
            table->info < elf->section_count && (elf->sections[table->info].flags & GFXD_SHF_ALLOC))
            apply_relocations(elf, table, sorted, count, err);
}
