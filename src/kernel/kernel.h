/* One record for each kernel, joined from its symbols, its descriptor and its metadata. */
#ifndef GFXD_KERNEL_KERNEL_H
#define GFXD_KERNEL_KERNEL_H

#include "elf/elf.h"
#include "kernel/descriptor.h"

#include <gfxdump/gfxdump.h>

#define GFXD_DESCRIPTOR_SUFFIX ".kd"

enum { GFXD_ENTRY_ALIGNMENT = 256 };
enum { GFXD_KERNEL_PROPERTY_COUNT = GFXD_KERNEL_DYNAMIC_STACK + 1 };

/* What Triton notes beside a kernel for its launch. */
typedef struct {
    uint64_t num_warps;  /* 0 if there is no such note */
    uint64_t num_stages; /* may be GFXD_UNKNOWN */
    uint64_t shared;     /* bytes of dynamic LDS */
} gfxd_triton_launch;

/* What occupancy depends on beside a kernel's properties. Zero is what the file does not say. */
typedef struct {
    const gfxd_processor *processor;
    uint32_t vgprs, sgprs; /* that its descriptor sets aside */
    uint32_t first_agpr;   /* among those VGPRs, where one file holds both kinds */
    uint64_t required_block_size;
    bool is_in_one_unit;   /* its workgroups do not spread over a pair of compute units */
    bool has_other_limits; /* as gfxd_descriptor_has_other_limits has it */
    /* Loading leaves the rest at zero. */
    bool has_dynamic_lds;
    gfxd_hardware_kind chip; /* in place of the processor's */
    gfxd_triton_launch triton;
} gfxd_footprint;

struct gfxd_kernel {
    gfxd_text name;                             /* with a NUL after it */
    uint64_t value[GFXD_KERNEL_PROPERTY_COUNT]; /* by gfxd_kernel_property; each may be GFXD_UNKNOWN */
    gfxd_footprint footprint;
    const gfxd_symbol *function;          /* the symbol at its code, or NULL */
    bool is_recovered;                    /* `function` is made up, since the file has none there */
    const gfxd_symbol *descriptor_symbol; /* NULL if it has none; `function` for an amd_kernel_code_t */
    const gfxd_descriptor *descriptor;    /* NULL if there is none that could be read */
    const char *entry_fault;              /* what gfxd_judge_entries has found wrong, or NULL */
    const char *launch_fault;             /* why Triton's note beside it does not apply, or NULL */
    gfxd_text args;                       /* the MessagePack of .args, unchecked; empty if absent */
    uint64_t args_offset;                 /* in the source; GFXD_NO_OFFSET if they were converted */
    gfxd_text metadata;                   /* the MessagePack of its map; empty if absent */
    uint64_t code_offset;                 /* in the image; only gfxd_kernels_open sets it */
};

typedef struct {
    gfxd_kernel *items;
    size_t count;
} gfxd_kernel_list;

typedef enum {
    GFXD_FROM_DESCRIPTORS, /* reads no HSA metadata: no spills, and register counts that are upper bounds */
    GFXD_FROM_ALL,
} gfxd_kernel_sources;

/* In address order, and living in the arena of `elf`. Damage gives an error beside what was readable. */
gfxd_kernel_list gfxd_kernels_load(gfxd_elf *elf, gfxd_kernel_sources sources, gfxd_error *err);

/* Whether it is the symbol of some code that is entered from elsewhere, and not only a label. */
bool gfxd_is_function(const gfxd_elf *elf, const gfxd_symbol *symbol);
/* How far the first instruction is from the kernel's symbol: 0 unless an amd_kernel_code_t comes first. */
uint64_t gfxd_kernel_header_size(const gfxd_kernel *kernel);

/* To read its code with. The hardware goes by the descriptor, whatever the metadata says. May be
 * GFXD_UNKNOWN. */
uint64_t gfxd_kernel_code_wave_size(const gfxd_kernel *kernel);
/* Its VGPRs without any AGPRs that GFXD_KERNEL_VGPRS counts too. May be GFXD_UNKNOWN. */
uint64_t gfxd_kernel_arch_vgprs(const gfxd_kernel *kernel);
/* The name of the kernel that `symbol` is the descriptor of, with no NUL after it; or empty text. */
gfxd_text gfxd_descriptor_owner(const gfxd_symbol *symbol);

#endif
