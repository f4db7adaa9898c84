/* -h and -s, for any ELF file. */
#ifndef GFXD_COMPAT_OBJDUMP_SECTIONS_H
#define GFXD_COMPAT_OBJDUMP_SECTIONS_H

#include "base/out.h"
#include "compat/objdump/request.h"

/* A file with no sections is given one for each executable segment, as in LLVM. */
void objdump_write_section_headers(const objdump_request *request, gfxd_elf *elf, gfxd_out *out,
                                   gfxd_error *err);
void objdump_write_contents(const objdump_request *request, const gfxd_elf *elf, gfxd_out *out,
                            gfxd_error *err);

#endif
