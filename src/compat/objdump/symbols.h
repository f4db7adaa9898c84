/* -t and -T, for any ELF file. */
#ifndef GFXD_COMPAT_OBJDUMP_SYMBOLS_H
#define GFXD_COMPAT_OBJDUMP_SYMBOLS_H

#include "base/out.h"
#include "compat/objdump/request.h"

/* `type` is GFXD_SHT_SYMTAB or GFXD_SHT_DYNSYM. There are none if the file has no such table. */
gfxd_symbols objdump_load_symbols(gfxd_elf *elf, uint32_t type, gfxd_error *err);
void objdump_write_symbols(const objdump_request *request, gfxd_elf *elf, uint32_t type, gfxd_out *out,
                           gfxd_error *err);

/* What LLVM takes for its value: 0 if it is undefined, and the size of a common one. */
uint64_t objdump_symbol_value(const gfxd_elf *elf, const gfxd_symbol *symbol);

#endif
