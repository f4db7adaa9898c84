/* What a code object was made for, which older ones say in their notes and not in their header. */
#ifndef GFXD_ELF_IDENTITY_H
#define GFXD_ELF_IDENTITY_H

#include "elf/elf.h"
#include "target/target.h"

typedef struct {
    gfxd_target target;
    unsigned version;  /* of the code object; 0 outside HSA */
    bool lacks_memory; /* so that its notes could not be read */
} gfxd_identity;

/* Reads nothing for code objects v3 and later. Damage is left for those who read on to report. */
gfxd_identity gfxd_identify(gfxd_range range, const gfxd_elf_header *header);

/* Whether it is a code object v3 or later, whose header says it all and whose kernels have descriptors. */
static inline bool gfxd_elf_is_modern(const gfxd_elf_header *header) {
    return header->osabi == GFXD_OSABI_HSA && header->abi_version;
}

#endif
