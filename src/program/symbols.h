/* The symbols of a code object in address order, to say what an address is. */
#ifndef GFXD_PROGRAM_SYMBOLS_H
#define GFXD_PROGRAM_SYMBOLS_H

#include "elf/elf.h"

typedef enum {
    GFXD_LOADED_SECTIONS,
    GFXD_EVERY_SECTION, /* as in LLVM, where a symbol below a section also hides any at its start */
} gfxd_symbol_map_reach;

/* Each `value` is an address. Every section within reach has a symbol at its start: one of type
 * GFXD_STT_SECTION, with the section's name, if the file has none there. */
typedef struct {
    const gfxd_elf *elf;
    gfxd_symbols table; /* that they were made from */
    gfxd_symbol_map_reach reach;
    const gfxd_symbol *symbols; /* by section, address, name and type */
    const size_t *first;        /* for each section and one more: where its symbols start */
    const gfxd_section **by_address;
    size_t loaded_count; /* of the sections in `by_address` */
} gfxd_symbol_map;

/* Lives in the arena of `elf`. Fails only for lack of memory; other errors leave what was readable. */
bool gfxd_symbol_map_load(gfxd_symbol_map *map, gfxd_elf *elf, gfxd_error *err);
/* The same from other symbols than the file's. */
bool gfxd_symbol_map_make(gfxd_symbol_map *map, gfxd_elf *elf, gfxd_symbols table,
                          gfxd_symbol_map_reach reach, gfxd_error *err);

/* Section 0 holds the absolute and the undefined ones, of which those with one value are not in name order.
 */
static inline gfxd_symbols gfxd_symbols_in_section(const gfxd_symbol_map *map, uint32_t section) {
    const size_t first = map->first[section];
    return (gfxd_symbols){map->symbols + first, map->first[section + 1] - first};
}

/* How many of these symbols, which are in address order, lie below `address`. */
size_t gfxd_symbols_below(gfxd_symbols symbols, uint64_t address);
/* The last of them that is not above `address`, or NULL. */
const gfxd_symbol *gfxd_symbol_before(gfxd_symbols symbols, uint64_t address);
/* The one whose size takes in `address`, or else the last before it if that has no size; or NULL. */
const gfxd_symbol *gfxd_symbol_around(gfxd_symbols symbols, uint64_t address);

/* How many of `by_address` start at or before `address`. */
size_t gfxd_sections_up_to(const gfxd_symbol_map *map, uint64_t address);
/* The last loaded section that starts at or before an address which code in section `from` has worked out,
 * or 0. In a relocatable object that is always `from`. */
uint32_t gfxd_section_before(const gfxd_symbol_map *map, uint32_t from, uint64_t address);

/* Whether it marks the start or the end of a section, and a linker would define it again for any object that
 * only uses its name. */
bool gfxd_is_left_to_linker(const gfxd_elf *elf, const gfxd_symbol *symbol);

static inline bool gfxd_is_loaded(const gfxd_section *section) {
    return section->flags & (GFXD_SHF_ALLOC | GFXD_SHF_EXECINSTR);
}

static inline bool gfxd_is_data_symbol(const gfxd_symbol *symbol) {
    return symbol->type == GFXD_STT_OBJECT || symbol->type == GFXD_STT_COMMON;
}

#endif
