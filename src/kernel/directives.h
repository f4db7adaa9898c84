/* A kernel descriptor as the directives of an .amdhsa_kernel block. */
#ifndef GFXD_KERNEL_DIRECTIVES_H
#define GFXD_KERNEL_DIRECTIVES_H

#include "kernel/descriptor.h"
#include "target/target.h"

typedef struct {
    const char *name; /* after ".amdhsa_" */
    uint64_t value;
    bool is_comment; /* no directive can say it, and `name` is the field's */
} gfxd_directive;

typedef struct {
    gfxd_directive items[GFXD_DESCRIPTOR_MOST_FIELDS];
    size_t count;
    /* Why LLVM's assembler would refuse them or make other bytes of them; empty if it would not. */
    gfxd_fault_message obstacle;
} gfxd_directives;

/* For a known processor, and an assembler that is set to `wave_size`. The entry offset is left to it. */
void gfxd_descriptor_directives(const gfxd_descriptor *descriptor, unsigned wave_size, gfxd_directives *out);

/* The block that LLVM's disassembler writes, for a known processor. It need not assemble to the same bytes.
 * `xnack` is what the disassembler is told; the object's own setting plays no part. */
void gfxd_descriptor_disassemble(const gfxd_descriptor *descriptor, gfxd_feature xnack, gfxd_directives *out);

#endif
