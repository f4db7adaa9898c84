/* The tables being built, in which equal runs of items are stored once, and the C file that holds them. */
#ifndef ISAGEN_OUTPUT_H
#define ISAGEN_OUTPUT_H

#include "isa/tables.h"
#include "support.h"

/* store_NAME(items, count) gives the index of the first. */
#define DECLARE_STORE(type, name) uint32_t store_##name(const type *items, size_t count);
GFXD_ISA_TABLES(DECLARE_STORE)

/* For the indices that the tables hold in 16 bits. */
uint16_t short_index(uint32_t index, const char *what);
gfxd_isa_name store_name(const char *name);
void write_tables(const char *path);

#endif
