/* A symbol's name as symbol tables and relocations show it. */
#ifndef GFXD_COMPAT_READELF_SYMBOL_NAME_H
#define GFXD_COMPAT_READELF_SYMBOL_NAME_H

#include "compat/readelf/view.h"

/* Demangled if that was asked for, and a section's own for its symbol. It lasts until the next call. */
gfxd_text readelf_symbol_name(readelf_file *f, const gfxd_symbol *symbol);
/* Writes what follows the name of the dynamic symbol at `index`, and returns whether there was anything. */
bool readelf_write_version(readelf_file *f, const gfxd_symbol *symbol, size_t index);

#endif
