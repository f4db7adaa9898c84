/* What the bytes of a code object are for. */
#ifndef GFXD_ANALYSIS_WEIGHT_H
#define GFXD_ANALYSIS_WEIGHT_H

#include "elf/elf.h"

typedef enum { GFXD_FOR_CODE, GFXD_FOR_METADATA, GFXD_FOR_DEBUG, GFXD_FOR_OTHER, GFXD_USE_COUNT } gfxd_use;

/* Each is GFXD_UNKNOWN where the file has no sections to tell. */
void gfxd_weigh(const gfxd_elf *elf, uint64_t bytes[GFXD_USE_COUNT]);

#endif
