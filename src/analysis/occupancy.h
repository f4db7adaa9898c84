/* How many waves of a kernel a SIMD can hold, what limits that, and what would raise it. */
#ifndef GFXD_ANALYSIS_OCCUPANCY_H
#define GFXD_ANALYSIS_OCCUPANCY_H

#include "analysis/quarters.h"
#include "kernel/kernel.h"

enum { GFXD_LARGEST_WORKGROUP = 1024 };

/* What is asked for. Zero leaves each to the kernel, so no dynamic LDS is asked for by this value. */
#define GFXD_NO_DYNAMIC_LDS (UINT64_MAX - 1)
typedef struct {
    uint64_t block_size; /* in work-items */
    uint64_t dynamic_lds;
} gfxd_launch;

typedef enum {
    GFXD_LIMITED_BY_NOTHING,
    GFXD_LIMITED_BY_VGPRS,
    GFXD_LIMITED_BY_LDS,
    GFXD_LIMITED_BY_SGPRS,
    GFXD_LIMITED_BY_SLOTS,
    GFXD_LIMITED_BY_BLOCK_SIZE, /* the kernel does not allow the one that is asked for */
} gfxd_limiter;

typedef enum {
    GFXD_BLOCK_AS_ASKED,
    GFXD_BLOCK_AS_REQUIRED,
    GFXD_BLOCK_AT_MOST,
    GFXD_BLOCK_BY_TRITON,
    GFXD_BLOCK_FITTED, /* the most that the kernel allows does not fit */
} gfxd_block_source;

typedef enum {
    GFXD_LDS_ALL_STATIC, /* as far as can be told */
    GFXD_LDS_AS_ASKED,
    GFXD_LDS_BY_TRITON,
    GFXD_LDS_OF_UNKNOWN_SIZE,
} gfxd_dynamic_lds_source;

typedef struct {
    uint64_t block_size; /* 0 if nothing gives it */
    uint64_t dynamic_lds;
    gfxd_block_source block_source;
    gfxd_dynamic_lds_source lds_source;
} gfxd_effective_launch;

typedef struct {
    gfxd_effective_launch launch;
    uint64_t quarters; /* GFXD_UNKNOWN if the file does not say enough; the rest but the next is then void */
    uint64_t compiler_waves; /* as LLVM 22 works them out, whatever the launch; may be GFXD_UNKNOWN */
    gfxd_limiter limiter;
    uint32_t most_waves;    /* that a SIMD has slots for */
    uint32_t largest_block; /* that is allowed and fits; 0 if none does */
    bool is_upper_bound;
} gfxd_occupancy;

/* What a kernel's row says beside its properties and its occupancy. Each may be GFXD_UNKNOWN. */
typedef struct {
    uint64_t is_upper_bound, lds_source, most_waves, largest_block;
    uint64_t arch_vgprs, num_warps, num_stages;
} gfxd_row_details;

/* GFXD_UNKNOWN if either is, or if the sum would be. */
static inline uint64_t gfxd_total_lds(uint64_t fixed, uint64_t dynamic) {
    return fixed < GFXD_UNKNOWN - dynamic ? fixed + dynamic : GFXD_UNKNOWN;
}

/* None of these follows the kernel's pointers into its file. */
gfxd_occupancy gfxd_occupancy_of(const gfxd_kernel *kernel, gfxd_launch asked);

/* The quarters that a SIMD with only `most_waves` slots has left of those for waves of 64. */
uint64_t gfxd_quarters_within(uint64_t quarters, uint64_t block_size, uint64_t most_waves);

typedef struct {
    char text[320];
} gfxd_advice;

/* As in "3 fewer VGPRs give 5 waves"; empty if no such step would raise it. */
gfxd_advice gfxd_next_step(const gfxd_kernel *kernel, gfxd_launch asked);
/* For a kernel that spills VGPRs. */
gfxd_advice gfxd_spill_advice(const gfxd_kernel *kernel);

#endif
