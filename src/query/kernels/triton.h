/* The NAME.json that Triton writes beside each NAME.hsaco. */
#ifndef GFXD_QUERY_KERNELS_TRITON_H
#define GFXD_QUERY_KERNELS_TRITON_H

#include "kernel/kernel.h"

#define GFXD_TRITON_CODE ".hsaco"
#define GFXD_TRITON_NOTE ".json"

typedef struct {
    gfxd_triton_launch launch; /* zeros if the JSON is not Triton's */
    gfxd_text kernel;          /* empty if it is not stated */
    gfxd_text arch;            /* likewise */
    uint64_t warp_size;        /* may be GFXD_UNKNOWN */
} gfxd_triton_note;

/* Its texts are put in `arena`. Damage gives zeros, and an error that does not name the file. */
gfxd_triton_note gfxd_triton_read(gfxd_range range, gfxd_arena *arena, gfxd_error *err);

#endif
