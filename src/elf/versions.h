/* The versions of dynamic symbols, as in "memcpy@GLIBC_2.14". */
#ifndef GFXD_ELF_VERSIONS_H
#define GFXD_ELF_VERSIONS_H

#include "elf/elf.h"

typedef struct {
    gfxd_text name; /* empty if the symbol has no version */
    bool is_default;
    bool is_lost; /* it has one, which the file does not give */
} gfxd_symbol_version;

typedef struct {
    bool exist;
    gfxd_reader numbers; /* one for each symbol */
    gfxd_symbol_version *by_number;
    size_t count;
} gfxd_versions;

gfxd_versions gfxd_elf_versions(gfxd_elf *elf, gfxd_error *err);
/* `index` is that of `symbol` among the dynamic ones. */
gfxd_symbol_version gfxd_version_of(const gfxd_elf *elf, const gfxd_versions *versions,
                                    const gfxd_symbol *symbol, size_t index, gfxd_error *err);

#endif
