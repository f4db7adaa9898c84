#include "listing/object_code.h"

#include <stdlib.h>

void gfxd_object_code_open(gfxd_object_code *code, gfxd_elf *elf, gfxd_lines *lines, gfxd_error *err) {
    *code = (gfxd_object_code){elf, lines};
    if (!gfxd_places_load(&code->places, elf, err))
        return;
    code->regions =
        gfxd_regions_find(elf, &code->places, (gfxd_region_options){.whole_functions = true}, err);
    code->links = gfxd_links_load(elf, &code->places, err);
}

static int compare_with_region(const void *symbol, const void *region) {
    return gfxd_compare_places(symbol, ((const gfxd_region *)region)->symbol);
}

const gfxd_region *gfxd_object_function_at(const gfxd_object_code *code, const gfxd_symbol *symbol) {
    const gfxd_regions all = code->regions;
    return all.count ? bsearch(symbol, all.items, all.count, sizeof *all.items, compare_with_region) : NULL;
}

const gfxd_region *gfxd_object_kernel_code(const gfxd_object_code *code, const gfxd_kernel *kernel) {
    if (!kernel->function)
        return NULL;
    gfxd_symbol entry = *kernel->function;
    entry.value += gfxd_elf_value_base(code->elf, entry.section);
    return gfxd_object_function_at(code, &entry);
}
