/* How many waves of a kernel a SIMD can hold, what limits that, and what would raise it. */
#ifndef GFXD_ANALYSIS_OCCUPANCY_H
#define GFXD_ANALYSIS_OCCUPANCY_H

#include "kernel/kernel.h"

/* A workgroup's waves are spread over up to four SIMDs, so waves per SIMD are counted in quarters. */
enum { GFXD_QUARTERS = 4, GFXD_LARGEST_WORKGROUP = 1024 };

/* Zero is the default for each. */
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

typedef enum { GFXD_BLOCK_AS_ASKED, GFXD_BLOCK_AS_REQUIRED, GFXD_BLOCK_AT_MOST } gfxd_block_source;

typedef struct {
    uint64_t quarters; /* GFXD_UNKNOWN if the file does not say enough; the rest but the next is then void */
    uint64_t compiler_waves; /* as LLVM 22 works them out, whatever the launch; may be GFXD_UNKNOWN */
    gfxd_limiter limiter;
    uint64_t block_size;
    gfxd_block_source block_source;
} gfxd_occupancy;

/* Neither of these follows the kernel's pointers into its file. */
gfxd_occupancy gfxd_occupancy_of(const gfxd_kernel *kernel, gfxd_launch launch);

typedef struct {
    char text[200];
} gfxd_advice;

/* As in "3 fewer VGPRs give 5 waves"; empty if no such step would raise it. */
gfxd_advice gfxd_next_step(const gfxd_kernel *kernel, gfxd_launch launch);

#endif
