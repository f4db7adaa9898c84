/* -r: as tables for any ELF file, or among the instructions. */
#ifndef GFXD_COMPAT_OBJDUMP_RELOCATIONS_H
#define GFXD_COMPAT_OBJDUMP_RELOCATIONS_H

#include "base/out.h"
#include "compat/objdump/request.h"

typedef struct {
    uint32_t section, type;
    uint64_t address;
    int64_t addend;
    const gfxd_symbol *symbol; /* NULL if it has none */
    size_t order;              /* in the file */
} objdump_relocation;

typedef struct {
    const objdump_relocation *items;
    size_t count;
} objdump_relocations;

void objdump_write_relocations(const objdump_request *request, gfxd_elf *elf, gfxd_out *out, gfxd_error *err);

/* Those of the sections that are disassembled, by section and address. They live in the arena of `elf`. */
objdump_relocations objdump_load_relocations(const objdump_request *request, gfxd_elf *elf, gfxd_error *err);
/* The part of them that is in a section, from `address` on. */
objdump_relocations objdump_relocations_from(objdump_relocations all, uint32_t section, uint64_t address);
/* The line that follows an instruction. */
void objdump_write_relocation(const objdump_request *request, const gfxd_elf *elf,
                              const objdump_relocation *relocation, gfxd_out *out);

#endif
