/* The executable sections of a code object, cut at their symbols into pieces that can be listed apart. */
#ifndef GFXD_PROGRAM_REGIONS_H
#define GFXD_PROGRAM_REGIONS_H

#include "isa/instruction.h"
#include "kernel/kernel.h"
#include "program/symbols.h"

typedef struct {
    const gfxd_symbol *symbol; /* its heading, which also gives its address and section */
    gfxd_symbols symbols;      /* all that lie in it, from those at its start on */
    uint64_t size;
    size_t header_size; /* of an amd_kernel_code_t at its start, which is a part of `size` but is no code */
    const gfxd_isa *isa;
    const gfxd_kernel *kernel; /* that starts here, or NULL */
    bool starts_section;
} gfxd_region;

typedef struct {
    gfxd_region *items;
    size_t count;
} gfxd_regions;

typedef struct {
    /* Plain labels stay inside the function that they are in, and kernels come with their metadata. */
    bool whole_functions;
    const char *processor; /* NULL for the one that the object names */
    unsigned wave_size;    /* 0 for what the descriptors or the metadata say */
    bool keeps_to_symbols; /* a kernel whose code has lost its symbol starts no function */
    /* Chooses among all sections, even those without bytes. NULL takes the executable ones. */
    bool (*takes_section)(const void *context, const gfxd_section *section);
    const void *context;
    const gfxd_kernel_list *kernels; /* all of the object's, if the caller has loaded them; else NULL */
} gfxd_region_options;

/* Whether the section is cut into regions. */
bool gfxd_regions_cover(const gfxd_region_options *options, const gfxd_section *section);

/* In file order, and living in the arena of `elf`. There are none, and an error, for an unknown processor. */
gfxd_regions gfxd_regions_find(gfxd_elf *elf, const gfxd_symbol_map *map, gfxd_region_options options,
                               gfxd_error *err);

/* Its bytes, and then up to `extra` more of its section. */
gfxd_range gfxd_region_range(const gfxd_elf *elf, const gfxd_region *region, uint64_t extra);

#endif
