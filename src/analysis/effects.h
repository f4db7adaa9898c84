/* What each instruction of a function does to registers and to EXEC, decoded once for passes that repeat. */
#ifndef GFXD_ANALYSIS_EFFECTS_H
#define GFXD_ANALYSIS_EFFECTS_H

#include "analysis/flow.h"
#include "analysis/register_set.h"

enum {
    GFXD_ACCESS_READS = 1,
    GFXD_ACCESS_WRITES = 2,
    GFXD_ACCESS_REPLACES = 4, /* all that the active lanes held */
};

typedef struct {
    uint16_t first; /* as in a gfxd_register_set */
    uint8_t count;  /* at most 32 */
    uint8_t how;
} gfxd_access;

/* Where a mask of lanes can be kept: an SGPR by its number, one of these, or a lane of a VGPR. */
enum { GFXD_HOME_VCC = 128, GFXD_HOME_EXEC, GFXD_HOME_NONE, GFXD_HOME_FIRST_LANE };

typedef enum { GFXD_EXEC_STAYS, GFXD_EXEC_CHANGES, GFXD_EXEC_FILLS } gfxd_exec_change;

typedef struct {
    uint32_t first_access;
    uint32_t restores_from;          /* the mask by which it may turn lanes on, or GFXD_HOME_NONE */
    uint32_t result_home, made_from; /* either may be GFXD_HOME_NONE */
    uint8_t result_count;            /* of homes, from `result_home` on */
    uint8_t access_count;
    uint8_t exec; /* gfxd_exec_change */
    uint8_t size;
} gfxd_effect;

typedef struct {
    gfxd_effect *items; /* one for each step */
    uint32_t count;
    uint32_t *block_starts; /* into `items`, with one more for the end */
    gfxd_access *accesses;
    uint32_t access_count;
    gfxd_register_set inputs; /* that may hold a value when the function starts */
    uint32_t undecoded;       /* steps */
} gfxd_effects;

/* Fails for lack of memory. */
bool gfxd_effects_find(gfxd_effects *effects, const gfxd_flow *flow, gfxd_arena *arena, gfxd_error *err);

/* For v_readlane and v_writelane of a constant lane, by which SGPRs are spilled: that lane's home. Else
 * GFXD_HOME_NONE. */
uint32_t gfxd_lane_home(const gfxd_instruction *instruction);

#endif
