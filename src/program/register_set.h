/* A set of VGPRs, AGPRs and SGPRs, which are numbered in one row. */
#ifndef GFXD_PROGRAM_REGISTER_SET_H
#define GFXD_PROGRAM_REGISTER_SET_H

#include "isa/instruction.h"

typedef enum { GFXD_VGPRS, GFXD_AGPRS, GFXD_SGPRS, GFXD_REGISTER_FILES } gfxd_register_file;

enum {
    GFXD_FIRST_AGPR = 1024,
    GFXD_FIRST_SGPR = GFXD_FIRST_AGPR + 256,
    GFXD_REGISTER_COUNT = GFXD_FIRST_SGPR + 128,
    GFXD_SET_WORDS = GFXD_REGISTER_COUNT / 64,
};

typedef struct {
    uint64_t words[GFXD_SET_WORDS];
} gfxd_register_set;

/* GFXD_REGISTER_FILES for an operand that is in none. */
static inline gfxd_register_file gfxd_register_file_of(const gfxd_operand *operand) {
    /* A table has no branch to mispredict. It counts down, so that the other kinds can be left at 0. */
    static const uint8_t from_end[UINT8_MAX + 1] = {[GFXD_OPERAND_VGPR] = GFXD_REGISTER_FILES - GFXD_VGPRS,
                                                    [GFXD_OPERAND_AGPR] = GFXD_REGISTER_FILES - GFXD_AGPRS,
                                                    [GFXD_OPERAND_SGPR] = GFXD_REGISTER_FILES - GFXD_SGPRS};
    return (gfxd_register_file)(GFXD_REGISTER_FILES - from_end[operand->is.kind]);
}

/* GFXD_REGISTER_FILES gives the end of the last. */
static inline unsigned gfxd_first_register(unsigned file) {
    static const unsigned firsts[] = {0, GFXD_FIRST_AGPR, GFXD_FIRST_SGPR, GFXD_REGISTER_COUNT};
    return firsts[file];
}

static inline bool gfxd_set_has(const gfxd_register_set *set, unsigned number) {
    return set->words[number / 64] >> number % 64 & 1;
}

static inline void gfxd_set_add(gfxd_register_set *set, unsigned first, unsigned count) {
    for (unsigned i = first; i < first + count; i++)
        set->words[i / 64] |= UINT64_C(1) << i % 64;
}

static inline void gfxd_set_remove(gfxd_register_set *set, unsigned first, unsigned count) {
    for (unsigned i = first; i < first + count; i++)
        set->words[i / 64] &= ~(UINT64_C(1) << i % 64);
}

/* Returns whether `set` has grown. */
static inline bool gfxd_set_join(gfxd_register_set *set, const gfxd_register_set *other) {
    uint64_t added = 0;
    for (unsigned i = 0; i < GFXD_SET_WORDS; i++) {
        added |= other->words[i] & ~set->words[i];
        set->words[i] |= other->words[i];
    }
    return added;
}

#endif
