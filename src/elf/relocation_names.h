/* The names of relocation types, for AMDGPU and for the hosts that carry its code. */
#ifndef GFXD_ELF_RELOCATION_NAMES_H
#define GFXD_ELF_RELOCATION_NAMES_H

#include "elf/elf.h"

/* Its symbol names the vendor who defines the type of the next relocation at that place. */
enum { GFXD_R_RISCV_VENDOR = 191 };

typedef struct {
    char text[48];
} gfxd_relocation_name;

/* Empty for an unknown type. `vendor` is empty except after GFXD_R_RISCV_VENDOR. */
gfxd_relocation_name gfxd_relocation_name_of(uint16_t machine, uint32_t type, gfxd_text vendor);

#endif
