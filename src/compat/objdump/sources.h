/* The comments that -l and -S put in front of an instruction. */
#ifndef GFXD_COMPAT_OBJDUMP_SOURCES_H
#define GFXD_COMPAT_OBJDUMP_SOURCES_H

#include "compat/objdump/request.h"
#include "run/code_walk.h"
#include "run/source_lines.h"

typedef struct {
    uint64_t address;
    const gfxd_symbol *symbol;
} objdump_source_symbol;

/* Of one code object. */
typedef struct {
    gfxd_source_lines *lines;
    objdump_source_symbol *symbols; /* by address */
    size_t symbol_count;
} objdump_sources;

/* They live in the arena of the ELF file, but their lines are to be closed. */
objdump_sources objdump_load_sources(gfxd_code *code, gfxd_error *err);

/* What an instruction is said to come from. Its texts are empty where nothing is known. */
gfxd_frame objdump_origin(const objdump_sources *sources, uint32_t section, uint64_t address);
/* Writes what has changed since the instruction before. */
void objdump_write_origin(const objdump_request *request, const objdump_sources *sources,
                          const gfxd_frame *before, const gfxd_frame *origin, gfxd_out *out);

#endif
