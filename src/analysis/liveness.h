/* How many registers hold a value that is still needed, at each instruction. docs/analysis.md has the rules.
 */
#ifndef GFXD_ANALYSIS_LIVENESS_H
#define GFXD_ANALYSIS_LIVENESS_H

#include "program/program.h"
#include "program/register_set.h"

typedef struct {
    uint16_t of[GFXD_REGISTER_FILES];
} gfxd_pressure;

typedef struct {
    unsigned count;
    uint64_t address;       /* of the first instruction that has so many */
    gfxd_register_set live; /* there, of all files */
} gfxd_peak;

typedef struct {
    gfxd_pressure *before; /* each instruction, in address order */
    size_t count;
    gfxd_peak peaks[GFXD_REGISTER_FILES];
    bool is_incomplete;    /* there is a jump that cannot be followed, or a word that is no instruction */
    bool has_unknown_bank; /* VGPRs of such a bank are left out */
    bool has_indexing;     /* a register that is chosen at run time counts as the one that is named */
} gfxd_liveness;

static inline bool gfxd_liveness_is_complete(const gfxd_liveness *liveness) {
    return !liveness->is_incomplete && !liveness->has_unknown_bank && !liveness->has_indexing;
}

/* The result lasts as long as the function. Fails for lack of memory. */
bool gfxd_liveness_find(gfxd_liveness *liveness, gfxd_function *f);

#endif
