/* How many workgroups a compute unit has room for. Only occupancy.c and advice.c include it. */
#ifndef GFXD_ANALYSIS_CAPACITY_H
#define GFXD_ANALYSIS_CAPACITY_H

#include "analysis/quarters.h"
#include "kernel/kernel.h"

enum { BARRIERS_A_UNIT = 16, TRAP_HANDLER_SGPRS = 16 };

/* What one workgroup must fit in: a compute unit, or a pair of them. */
typedef struct {
    const gfxd_hardware *hardware;
    uint32_t most_waves; /* on a SIMD */
    uint32_t simds, lds, barriers;
    uint32_t vgpr_file, vgpr_granule;
    uint32_t wave_size;
} block;

/* What one workgroup takes. */
typedef struct {
    uint32_t waves, vgprs, sgprs, lds;
} demand;

static inline uint32_t least(uint32_t a, uint32_t b) {
    return a < b ? a : b;
}

/* Anything past this fits nowhere, and so the arithmetic can be narrow and cannot overflow. */
static inline uint32_t capped(uint64_t count) {
    return count < 1U << 24 ? (uint32_t)count : 1U << 24;
}

static inline uint32_t divide_up(uint32_t a, uint32_t b) {
    return (a + b - 1) / b;
}

static inline uint32_t round_up(uint32_t a, uint32_t granule) {
    return divide_up(a ? a : 1, granule) * granule;
}

static inline bool find_block(const gfxd_kernel *kernel, block *b) {
    const gfxd_processor *processor = kernel->footprint.processor;
    const gfxd_hardware_kind chip = kernel->footprint.chip;
    const gfxd_hardware *h = processor ? gfxd_hardware_of(chip ? chip : processor->hardware) : NULL;
    const uint64_t wave_size = kernel->value[GFXD_KERNEL_WAVE_SIZE];
    if (!h || (wave_size != 64 && (wave_size != 32 || h->sgpr_file)) ||
        kernel->value[GFXD_KERNEL_VGPRS] == GFXD_UNKNOWN ||
        kernel->value[GFXD_KERNEL_LDS_BYTES] == GFXD_UNKNOWN ||
        (h->sgpr_file && kernel->value[GFXD_KERNEL_SGPRS] == GFXD_UNKNOWN))
        return false;
    const uint32_t units = h->simds == 2 && !kernel->footprint.is_in_one_unit ? 2 : 1,
                   halves = wave_size == 32 ? 2 : 1;
    *b = (block){h,
                 h->most_waves,
                 units * h->simds,
                 units * h->lds,
                 units * BARRIERS_A_UNIT,
                 halves * h->vgpr_file,
                 halves * h->vgpr_granule,
                 (uint32_t)wave_size};
    return true;
}

/* The functions named "by" give the workgroups that one resource has room for. One wave needs no barrier. */
static inline uint32_t by_slots(const block *b, demand d) {
    const uint32_t slots = b->most_waves * b->simds;
    return d.waves == 1 ? slots : least(slots / d.waves, b->barriers);
}

static inline uint32_t by_vgprs(const block *b, demand d) {
    return b->vgpr_file / round_up(d.vgprs, b->vgpr_granule) * b->simds / d.waves;
}

static inline uint32_t by_sgprs(const block *b, demand d) {
    const gfxd_hardware *h = b->hardware;
    return h->sgpr_file
               ? h->sgpr_file / (round_up(d.sgprs, h->sgpr_granule) + TRAP_HANDLER_SGPRS) * b->simds / d.waves
               : UINT32_MAX;
}

static inline uint32_t by_lds(const block *b, demand d) {
    if (d.lds > b->hardware->most_lds)
        return 0;
    return d.lds ? b->lds / round_up(d.lds, b->hardware->lds_granule) : UINT32_MAX;
}

static inline uint32_t by_all(const block *b, demand d) {
    return least(least(by_slots(b, d), by_lds(b, d)), least(by_vgprs(b, d), by_sgprs(b, d)));
}

static inline uint32_t quarters_of(const block *b, demand d, uint32_t workgroups) {
    return workgroups * d.waves * GFXD_QUARTERS / b->simds;
}

static inline demand used_by(const gfxd_kernel *kernel, const block *b, uint64_t block_size,
                             uint64_t dynamic_lds) {
    return (demand){divide_up(capped(block_size), b->wave_size), capped(kernel->value[GFXD_KERNEL_VGPRS]),
                    capped(kernel->value[GFXD_KERNEL_SGPRS]),
                    capped(kernel->value[GFXD_KERNEL_LDS_BYTES]) + capped(dynamic_lds)};
}

/* The hardware goes by the descriptor, which may ask for more than the code uses. */
static inline demand reserved_by(const gfxd_kernel *kernel, demand used) {
    used.vgprs = kernel->footprint.vgprs ? kernel->footprint.vgprs : used.vgprs;
    used.sgprs = kernel->footprint.sgprs ? kernel->footprint.sgprs : used.sgprs;
    return used;
}

/* The one that it requires, or else the most that it allows; 0 if it states neither. */
static inline uint64_t own_block_size(const gfxd_kernel *kernel) {
    const uint64_t required = kernel->footprint.required_block_size,
                   most = kernel->value[GFXD_KERNEL_MAX_WORKGROUP_SIZE];
    return required ? required : most == GFXD_UNKNOWN ? 0 : most;
}

#endif
