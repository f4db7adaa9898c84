/* The symbols that a linker defines at the starts and ends of sections. */
#ifndef GFXD_LISTING_BOUNDS_H
#define GFXD_LISTING_BOUNDS_H

#include "listing/links.h"

/* Whether a linker has defined it, and would again for any object that only uses its name. */
bool gfxd_is_left_to_linker(const gfxd_elf *elf, const gfxd_symbol *symbol);

/* A GOT entry for a hidden symbol holds a bare address, and the end of one section is often the start of the
 * next. This gives the entries for such ends and starts their symbols. Fails for lack of memory. */
bool gfxd_name_bounds_in_got(gfxd_elf *elf, gfxd_link *links, size_t count, gfxd_error *err);

#endif
