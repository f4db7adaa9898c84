/* What code objects and host files have in common: a heading, tables and warnings. */
#ifndef GFXD_COMPAT_OBJDUMP_OBJECT_H
#define GFXD_COMPAT_OBJDUMP_OBJECT_H

#include "compat/objdump/request.h"
#include "run/run.h"

typedef struct {
    gfxd_range range;
    const char *file, *member; /* the latter may be NULL */
    gfxd_place place;
} objdump_object;

typedef struct {
    char name[32]; /* as in "elf64-amdgpu"; empty for anything but ELF and COFF */
} objdump_format;

objdump_format objdump_elf_format(const gfxd_elf_header *header);
objdump_format objdump_coff_format(gfxd_range range);

/* As LLVM calls the file. */
const char *objdump_file_name(const char *file);
void objdump_write_heading(const objdump_request *request, const objdump_object *object,
                           objdump_format format, gfxd_out *out);

bool objdump_wants_tables(const objdump_request *request);
/* For an ELF file. From any thread. */
void objdump_write_tables(const objdump_request *request, gfxd_range range, gfxd_out *out, gfxd_error *err);

/* These are called in turn. The first two say `err` only if it has failed. */
void objdump_warn(gfxd_run *run, const objdump_object *object, const gfxd_error *err);
void objdump_report(gfxd_run *run, const objdump_object *object, const gfxd_error *err);
/* Warns if --start-address and --stop-address leave nothing of a linked file. */
void objdump_check_range(gfxd_run *run, const objdump_request *request, const objdump_object *object,
                         const gfxd_elf *elf);

#endif
