/* -r for a RELR section, which holds addresses and bitmaps of the words after them. */
#ifndef GFXD_COMPAT_READELF_RELR_H
#define GFXD_COMPAT_READELF_RELR_H

#include "compat/readelf/view.h"

/* `entries` holds whole words. */
uint64_t readelf_relr_count(const gfxd_elf_header *header, gfxd_reader entries);
void readelf_write_relr(readelf_file *f, gfxd_reader entries);

#endif
