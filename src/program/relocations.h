/* The relocations of a code object in address order, and names for the addresses that code refers to. */
#ifndef GFXD_PROGRAM_RELOCATIONS_H
#define GFXD_PROGRAM_RELOCATIONS_H

#include "elf/amdgpu_relocations.h"
#include "program/symbols.h"

/* An address as code works it out: a number, or a distance from a symbol that the file leaves to a linker. */
typedef struct {
    const gfxd_symbol *symbol; /* as in the file; NULL for a number */
    uint64_t value;
    bool is_got_entry; /* of `symbol`, rather than the symbol itself */
    bool is_counter;   /* the program counter as it was read, with nothing added */
} gfxd_pointer;

typedef struct {
    uint32_t section; /* 0 in a linked object, where the address says it all */
    uint32_t type;
    uint64_t address;
    gfxd_pointer to;
    bool addend_in_place; /* the relocated bytes are yet to be added */
} gfxd_reloc;

typedef struct {
    const gfxd_symbol_map *map;
    const gfxd_reloc *items; /* by section and address */
    size_t count;
} gfxd_relocs;

/* Lives in the arena of `elf`. Leaves out the relocations of sections that are not loaded. */
gfxd_relocs gfxd_relocs_load(gfxd_elf *elf, const gfxd_symbol_map *map, gfxd_error *err);
/* Those that apply to `size` bytes at `address` in a section. */
gfxd_relocs gfxd_relocs_within(const gfxd_relocs *relocs, uint32_t section, uint64_t address, uint64_t size);

typedef struct {
    gfxd_text name;   /* of a symbol or a section, with a NUL after it; empty if nothing is there */
    uint64_t offset;  /* from that, modulo 2^64 */
    uint64_t address; /* GFXD_UNKNOWN until the object is linked */
    uint32_t section; /* 0 if it is in none */
    bool is_got_entry;
    const gfxd_symbol *symbol; /* that has the name, or NULL */
} gfxd_location;

/* For a pointer that code in section `from` has made. */
gfxd_location gfxd_locate(const gfxd_relocs *relocs, uint32_t from, gfxd_pointer pointer);
/* What the loader puts at `pointer`, if a relocation says so. */
bool gfxd_relocs_follow(const gfxd_relocs *relocs, gfxd_pointer *pointer);

#endif
