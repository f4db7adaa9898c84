/* What one instruction does to the scalar registers that hold known addresses. */
#ifndef GFXD_PROGRAM_ADDRESSES_H
#define GFXD_PROGRAM_ADDRESSES_H

#include "program/function.h"

enum { GFXD_MOST_KNOWN_HALVES = 48, GFXD_MOST_CHOICES = 32 };

/* Instructions of the function, in order. Tensile picks one of its activation subroutines in this way. */
typedef struct {
    uint32_t targets[GFXD_MOST_CHOICES];
    uint32_t count;
} gfxd_choice;

typedef enum {
    GFXD_HOLDS_ADDRESS,
    GFXD_HOLDS_NUMBER, /* a 32-bit distance, in `of.value` */
    GFXD_HOLDS_CHOICE, /* the address of one of several instructions, by the path taken */
    GFXD_HOLDS_RETURN, /* the address that a local call has left, in the SGPR that `of.value` gives */
} gfxd_holding;

/* An SGPR that holds a number, or one half of an address. */
typedef struct {
    gfxd_pointer of;
    const gfxd_choice *choice;
    int16_t sgpr;
    uint8_t kind; /* gfxd_holding */
    bool is_high;
    bool is_tested; /* a number, for its sign */
} gfxd_known_half;

typedef struct {
    gfxd_known_half halves[GFXD_MOST_KNOWN_HALVES];
    size_t count;
    /* Between the two halves of an addition or a subtraction. */
    bool is_carrying, is_relocated, subtracts;
    int16_t low_sgpr;
    gfxd_pointer base, sum;
    uint64_t low_literal;
} gfxd_known_registers;

/* NULL if that SGPR is not among them. */
const gfxd_known_half *gfxd_half_in(const gfxd_known_half *halves, size_t count, int sgpr);
bool gfxd_same_half(const gfxd_known_half *a, const gfxd_known_half *b);
void gfxd_forget(gfxd_known_registers *known, int first_sgpr, int count);

/* The instruction of this function that it points to, or GFXD_NO_INDEX. */
uint32_t gfxd_local_target(const gfxd_function *f, gfxd_pointer pointer);

typedef struct {
    gfxd_reference reference;  /* other than by a branch's distance */
    const gfxd_choice *choice; /* that it calls or jumps to, or NULL */
    int16_t return_sgpr;       /* for a jump through GFXD_HOLDS_RETURN; else -1 */
} gfxd_address_use;

/* Brings `known` up to date. Returns whether the instruction uses an address, and only then fills `use`. */
bool gfxd_follow_addresses(gfxd_known_registers *known, const gfxd_function *f, uint32_t index,
                           gfxd_address_use *use);

#endif
