/* Compares an edited ELF file with its original as a loader sees them: by program headers and addresses. It
 * shares nothing with the code that lays the file out, so a fault there is not repeated here. */
#ifndef GFXD_REWRITE_LOADER_VIEW_H
#define GFXD_REWRITE_LOADER_VIEW_H

#include "elf/elf.h"
#include "rewrite/piece_table.h"

typedef enum {
    GFXD_REPLACED, /* the bytes may be others, or gone */
    GFXD_MOVED,    /* they are at `new_address` */
    GFXD_VACATED,  /* they may be others, provided that each section among them has moved */
} gfxd_expectation_kind;

/* An expected change to a part of the original, which the comparison therefore allows. */
typedef struct {
    gfxd_expectation_kind kind;
    uint64_t offset, size, new_address;
} gfxd_expectation;

/* Fails unless the copy's segments are sound, and every other loaded byte is the same, at the same address
 * and with the rights that it needs. The headers' own tables may differ. It sorts the expectations. */
bool gfxd_compare_loaded(const gfxd_elf *original, const gfxd_piece_table *copy,
                         gfxd_expectation *expectations, size_t expectation_count, gfxd_error *err);

#endif
