/* What one instruction does to the scalar registers that hold known addresses. */
#ifndef GFXD_LISTING_REGISTERS_H
#define GFXD_LISTING_REGISTERS_H

#include "listing/function.h"

typedef struct {
    gfxd_pointer of;
    int16_t sgpr;
    bool is_high;
    bool is_number; /* a 32-bit distance in `of.value`, rather than a half of an address */
    bool is_tested; /* for its sign */
} gfxd_known_half;

enum { GFXD_MOST_KNOWN_HALVES = 48 };

typedef struct {
    gfxd_known_half halves[GFXD_MOST_KNOWN_HALVES];
    size_t count;
    /* Between the two halves of an addition or a subtraction. */
    bool is_carrying, is_relocated, subtracts;
    int16_t low_sgpr;
    gfxd_pointer base, sum;
    uint64_t low_literal;
} gfxd_known_registers;

bool gfxd_registers_agree(const gfxd_known_registers *known, const gfxd_known_half *half);

/* Brings `known` up to date, and returns what the instruction refers to, other than by a distance. */
gfxd_reference gfxd_registers_apply(gfxd_known_registers *known, const gfxd_instruction *instruction,
                                    uint64_t address, const gfxd_links *links, uint32_t section);

#endif
