/* From the kernels of a code object to their code, and that to their mixes. */
#include "analysis/mix.h"
#include "listing/object_code.h"

static const gfxd_mix *mix_of(gfxd_elf *elf, gfxd_function function, gfxd_error *err) {
    gfxd_arena scratch = {0};
    gfxd_flow flow;
    gfxd_mix mix;
    function.code = gfxd_range_load(gfxd_region_range(elf, function.region, 0), &scratch, err);
    const bool is_counted =
        function.code.size == function.region->size && gfxd_function_analyse(&function, &scratch, err) &&
        gfxd_flow_build(&flow, &function, &scratch, err) && gfxd_mix_count(&mix, &flow, &scratch, err);
    const gfxd_mix *kept = is_counted ? gfxd_mix_copy(&mix, &elf->arena, err) : NULL;
    gfxd_arena_free(&scratch);
    return kept;
}

const gfxd_mix **gfxd_kernel_mixes(gfxd_elf *elf, gfxd_kernel_list kernels, gfxd_error *err) {
    const gfxd_mix **mixes =
        (const gfxd_mix **)gfxd_arena_alloc(&elf->arena, kernels.count, sizeof *mixes, err);
    if (!mixes || !kernels.count)
        return NULL;
    gfxd_lines *lines = gfxd_lines_create(0);
    if (!lines) {
        gfxd_fail_no_memory(err);
        return NULL;
    }
    gfxd_object_code code;
    gfxd_object_code_open(&code, elf, lines, err);
    const gfxd_region *last = NULL; /* kernels that share code are neighbours */
    for (size_t i = 0; i < kernels.count; i++) {
        const gfxd_region *region = gfxd_object_kernel_code(&code, &kernels.items[i]);
        mixes[i] = !region          ? NULL
                   : region == last ? mixes[i - 1]
                                    : mix_of(elf, (gfxd_function){region, &code.links, lines}, err);
        last = region;
    }
    gfxd_lines_destroy(lines);
    return mixes;
}
