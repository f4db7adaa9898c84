/* Compares an edited ELF file with its original as a loader sees them: by program headers and addresses. It
 * shares nothing with the code that lays the file out, so a fault there is not repeated here. */
#ifndef GFXD_REWRITE_LOADER_VIEW_H
#define GFXD_REWRITE_LOADER_VIEW_H

#include "elf/elf.h"
#include "rewrite/patchwork.h"

typedef enum {
    GFXD_REPLACED, /* the bytes may be others, or gone */
    GFXD_MOVED,    /* they are at `new_address` */
    GFXD_VACATED,  /* they may be others, provided that each section among them has moved */
} gfxd_intent_kind;

/* A change that was meant, to a part of the original. */
typedef struct {
    gfxd_intent_kind kind;
    uint64_t offset, size, new_address;
} gfxd_intent;

/* Fails unless the copy's segments are sound, and every other loaded byte is the same, at the same address
 * and with the rights that it needs. The headers' own tables may differ. It sorts the intents. */
bool gfxd_compare_loaded(const gfxd_elf *original, const gfxd_patchwork *copy, gfxd_intent *intents,
                         size_t intent_count, gfxd_error *err);

#endif
