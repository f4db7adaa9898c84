#include "analysis/footing.h"

static uint64_t lds_source(const gfxd_record *record) {
    return record->occupancy.details.lds_source;
}

bool gfxd_pair_ignores_triton(const gfxd_pair *pair) {
    for (size_t i = 0; pair->of[GFXD_OLD] && pair->of[GFXD_NEW] && i < GFXD_SIDES; i++) {
        const gfxd_record *own = pair->of[i], *other = pair->of[!i];
        if (lds_source(own) == GFXD_LDS_BY_TRITON && own->occupancy.dynamic_lds &&
            (lds_source(other) == GFXD_UNKNOWN || lds_source(other) == GFXD_LDS_AS_ASKED))
            return true;
    }
    return false;
}

/* A row that does not say how many waves a SIMD holds has LLVM's number. */
static uint64_t most_waves(const gfxd_record *record) {
    const char *name = record->unit->processor;
    if (record->occupancy.details.most_waves != GFXD_UNKNOWN || !name)
        return record->occupancy.details.most_waves;
    const gfxd_processor *processor = gfxd_processor_by_name(gfxd_text_of(name));
    const gfxd_hardware *h = processor ? gfxd_hardware_of(processor->hardware) : NULL;
    return h && h->compiler_most_waves ? h->compiler_most_waves : GFXD_UNKNOWN;
}

/* It has 0 for a block size that was only assumed, where the other side has a smaller block that fits. */
static bool lacks_fitted_block(const gfxd_record *own, const gfxd_record *other) {
    return lds_source(own) == GFXD_UNKNOWN && !own->occupancy.quarters && other->occupancy.quarters &&
           other->occupancy.details.largest_block < own->occupancy.block_size;
}

static gfxd_figures occupancies(const gfxd_pair *pair, gfxd_figures f) {
    const gfxd_record *old = pair->of[GFXD_OLD], *new = pair->of[GFXD_NEW];
    if (gfxd_pair_ignores_triton(pair) || lacks_fitted_block(old, new) || lacks_fitted_block(new, old))
        return (gfxd_figures){{gfxd_compiler_quarters(old), gfxd_compiler_quarters(new)}};
    for (size_t i = 0; i < GFXD_SIDES; i++) {
        const gfxd_record *own = pair->of[i], *other = pair->of[!i];
        const uint64_t most = most_waves(own), other_most = most_waves(other);
        if (most != GFXD_UNKNOWN && other_most < most && own->occupancy.block_size != GFXD_UNKNOWN)
            f.of[i] = gfxd_quarters_within(f.of[i], own->occupancy.block_size, other_most);
    }
    /* A bound says something of an exact figure only if it is lower. */
    for (size_t i = 0; i < GFXD_SIDES; i++)
        if (pair->of[i]->occupancy.details.is_upper_bound == 1 &&
            !pair->of[!i]->occupancy.details.is_upper_bound &&
            lds_source(pair->of[!i]) != GFXD_LDS_AS_ASKED && f.of[i] >= f.of[!i])
            f.of[i] = GFXD_UNKNOWN;
    return f;
}

static gfxd_figures lds_sizes(const gfxd_pair *pair, gfxd_figures f) {
    for (size_t i = 0; i < GFXD_SIDES; i++) {
        if (gfxd_pair_ignores_triton(pair))
            f.of[i] = pair->of[i]->value[GFXD_KERNEL_LDS_BYTES];
        else if (lds_source(pair->of[i]) == GFXD_LDS_OF_UNKNOWN_SIZE &&
                 lds_source(pair->of[!i]) != GFXD_UNKNOWN && lds_source(pair->of[!i]) != GFXD_LDS_AS_ASKED &&
                 lds_source(pair->of[!i]) != GFXD_LDS_OF_UNKNOWN_SIZE && f.of[i] <= f.of[!i])
            f.of[i] = GFXD_UNKNOWN;
    }
    return f;
}

/* A row without `arch_vgprs` may lack AGPRs that only the descriptor gives. Its VGPRs count them. */
static gfxd_figures agpr_counts(const gfxd_pair *pair, gfxd_figures f) {
    for (size_t i = 0; i < GFXD_SIDES; i++)
        if (f.of[i] == GFXD_UNKNOWN && pair->of[i]->occupancy.details.arch_vgprs == GFXD_UNKNOWN &&
            pair->of[!i]->occupancy.details.arch_vgprs != GFXD_UNKNOWN &&
            pair->of[i]->value[GFXD_KERNEL_VGPRS] != GFXD_UNKNOWN)
            f.of[!i] = GFXD_UNKNOWN;
    return f;
}

gfxd_figures gfxd_figures_of(const gfxd_comparison *comparison, gfxd_measure_id id, const gfxd_pair *pair) {
    gfxd_figures f;
    for (size_t i = 0; i < GFXD_SIDES; i++)
        f.of[i] = pair->of[i] ? gfxd_measure_of(comparison, id, pair->of[i]) : GFXD_UNKNOWN;
    if (!pair->of[GFXD_OLD] || !pair->of[GFXD_NEW])
        return f;
    if (id == GFXD_MEASURE_AGPRS)
        return agpr_counts(pair, f);
    if (f.of[GFXD_OLD] == GFXD_UNKNOWN || f.of[GFXD_NEW] == GFXD_UNKNOWN)
        return f;
    if (id == GFXD_MEASURE_OCCUPANCY && !comparison->by_compiler_waves)
        return occupancies(pair, f);
    return id == GFXD_MEASURE_LDS ? lds_sizes(pair, f) : f;
}
