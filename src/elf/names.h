/* What readelf calls the numbers in an ELF file. Each function gives NULL for one that it does not know. */
#ifndef GFXD_ELF_NAMES_H
#define GFXD_ELF_NAMES_H

#include "elf/elf.h"

const char *gfxd_file_type_name(uint16_t type);
const char *gfxd_machine_name(uint16_t machine);
const char *gfxd_osabi_name(uint16_t machine, uint8_t osabi);
const char *gfxd_section_type_name(uint16_t machine, uint32_t type);
const char *gfxd_segment_type_name(uint16_t machine, uint32_t type);
const char *gfxd_symbol_type_name(uint16_t machine, uint8_t type);
const char *gfxd_symbol_binding_name(uint8_t binding);

#endif
