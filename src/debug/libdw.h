/* libdw, loaded when the first debug information is wanted, so that no other run pays for it. */
#ifndef GFXD_DEBUG_LIBDW_H
#define GFXD_DEBUG_LIBDW_H

#include "base/error.h"

#include <dwarf.h>
#include <elfutils/libdw.h>

/* Those of libelf come with it. */
#define GFXD_LIBDW_FUNCTIONS(X)                                                                              \
    X(dwarf_attr)                                                                                            \
    X(dwarf_attr_integrate)                                                                                  \
    X(dwarf_begin_elf)                                                                                       \
    X(dwarf_child)                                                                                           \
    X(dwarf_diecu)                                                                                           \
    X(dwarf_end)                                                                                             \
    X(dwarf_errmsg)                                                                                          \
    X(dwarf_filesrc)                                                                                         \
    X(dwarf_formstring)                                                                                      \
    X(dwarf_formudata)                                                                                       \
    X(dwarf_get_units)                                                                                       \
    X(dwarf_getsrcdirs)                                                                                      \
    X(dwarf_getsrcfiles)                                                                                     \
    X(dwarf_getsrclines)                                                                                     \
    X(dwarf_line_file)                                                                                       \
    X(dwarf_lineaddr)                                                                                        \
    X(dwarf_linecol)                                                                                         \
    X(dwarf_lineendsequence)                                                                                 \
    X(dwarf_lineno)                                                                                          \
    X(dwarf_onesrcline)                                                                                      \
    X(dwarf_ranges)                                                                                          \
    X(dwarf_siblingof)                                                                                       \
    X(dwarf_tag)                                                                                             \
    X(elf_end)                                                                                               \
    X(elf_memory)                                                                                            \
    X(elf_version)

typedef struct {
#define GFXD_DECLARE(name) __typeof__(name) *(name);
    GFXD_LIBDW_FUNCTIONS(GFXD_DECLARE)
#undef GFXD_DECLARE
} gfxd_libdw;

/* It stays loaded, so a later call is quick. */
bool gfxd_libdw_load(gfxd_libdw *lib, gfxd_error *err);

#endif
