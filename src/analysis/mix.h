/* What kinds of instruction a function and its innermost loops are made of. The counts are of the code, not
 * of a run. */
#ifndef GFXD_ANALYSIS_MIX_H
#define GFXD_ANALYSIS_MIX_H

#include "program/program.h"

typedef enum { GFXD_LOAD, GFXD_STORE } gfxd_direction;

typedef struct {
    uint8_t category; /* gfxd_class */
    uint8_t direction;
    uint16_t bytes; /* for a lane, or for the wave if it is scalar */
    uint32_t count;
} gfxd_access_count;

typedef enum {
    GFXD_SCRATCH_LOADS,
    GFXD_SCRATCH_STORES,
    GFXD_SGPR_RELOADS,
    GFXD_SGPR_SPILLS,
    GFXD_SPILL_KINDS
} gfxd_spill_kind;

typedef struct {
    uint32_t instructions, undecoded;
    uint32_t classes[GFXD_CLASS_COUNT];
    uint32_t spills[GFXD_SPILL_KINDS];
    gfxd_access_count *accesses; /* by class, direction and width */
    size_t access_count;
} gfxd_tally;

typedef struct {
    uint64_t address; /* of its header */
    uint32_t depth;
    gfxd_tally tally;
} gfxd_loop_mix;

typedef struct {
    gfxd_tally whole;
    uint32_t spills_in_loops[GFXD_SPILL_KINDS]; /* of any depth */
    gfxd_loop_mix *loops;                       /* the innermost, in address order */
    size_t loop_count;
} gfxd_mix;

/* The result lasts as long as the function. Fails for lack of memory. */
bool gfxd_mix_count(gfxd_mix *mix, gfxd_function *f);
/* NULL for lack of memory. */
gfxd_mix *gfxd_mix_copy(const gfxd_mix *mix, gfxd_arena *arena, gfxd_error *err);

/* Gives each of `kernels` its mix, in the arena of `elf`, or NULL if its code is not to be found. The array
 * is NULL with no kernels, or for lack of memory. */
const gfxd_mix **gfxd_kernel_mixes(gfxd_elf *elf, gfxd_kernel_list kernels, gfxd_error *err);

#endif
