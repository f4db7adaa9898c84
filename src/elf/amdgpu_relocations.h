/* The relocation types of AMDGPU, and how assembly asks for each. */
#ifndef GFXD_ELF_AMDGPU_RELOCATIONS_H
#define GFXD_ELF_AMDGPU_RELOCATIONS_H

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    const char *name;
    const char *suffix; /* after a symbol in an operand; empty if there is none */
    uint8_t bytes;      /* that it fills in */
    bool is_relative;   /* to its own place */
    bool is_high_half;
    bool is_of_got_entry; /* it leads to where the symbol's address is kept */
} gfxd_amdgpu_relocation;

/* NULL for an unknown type. */
const gfxd_amdgpu_relocation *gfxd_amdgpu_relocation_of(uint32_t type);

#endif
