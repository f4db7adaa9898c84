/* Reading AMD GPU binaries: open an input, walk its images and kernels, read metadata, descriptors and code.
 *
 * The library never prints or exits, and has no global state. Any thread may use a handle that a function
 * takes as const while others do the same. Each function that frees something accepts NULL, and so does each
 * `err`. Later releases add functions, add to the ends of enums, and add to the ends of structs that start
 * with a `struct_size`. Set that to the size of the struct: no more is written, and fields that the library
 * does not know become zero. */
#ifndef GFXDUMP_GFXDUMP_H
#define GFXDUMP_GFXDUMP_H

#include <gfxdump/error.h>
#include <gfxdump/query.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif
#ifdef __GNUC__
#pragma GCC visibility push(default)
#endif

/* Stands for a number that the input does not give. */
#define GFXD_UNKNOWN UINT64_MAX

/* As in "0.1.0". */
const char *gfxd_version(void);

/* A file of any supported kind. */
typedef struct gfxd_input gfxd_input;
/* One piece of GPU code in an input. */
typedef struct gfxd_image gfxd_image;
/* The kernels of one image, and one of them. */
typedef struct gfxd_kernels gfxd_kernels;
typedef struct gfxd_kernel gfxd_kernel;

/* Each gives NULL and an error on failure. */
gfxd_input *gfxd_input_open(const char *path, gfxd_error *err);
/* `data` must outlive the input, its images and their kernels. */
gfxd_input *gfxd_input_open_memory(const void *data, size_t size, gfxd_error *err);
void gfxd_input_close(gfxd_input *input);

/* Returns false to end the walk. The image lasts until it returns, unless it is retained. It must not throw.
 */
typedef bool gfxd_image_visitor(void *context, gfxd_image *image);

/* Visits each image in file order. Damage gives false and the first error, but does not end the walk. */
bool gfxd_input_walk(const gfxd_input *input, gfxd_image_visitor *visit, void *context, gfxd_error *err);

typedef enum {
    GFXD_IMAGE_OTHER = 0,
    GFXD_IMAGE_CODE_OBJECT = 1,
    GFXD_IMAGE_BITCODE = 2,
    GFXD_IMAGE_SPIRV = 3
} gfxd_image_kind;

/* A retained image outlives its input. Any thread may call these two. */
gfxd_image *gfxd_image_retain(gfxd_image *image);
void gfxd_image_release(gfxd_image *image);

gfxd_image_kind gfxd_image_get_kind(const gfxd_image *image);
/* The canonical target id, as in "gfx90a:xnack+", or NULL if it is unknown. */
const char *gfxd_image_target(const gfxd_image *image);
/* The way to it through archives, as in "usr/lib/libfoo.a!foo.o"; NULL outside any. */
const char *gfxd_image_member(const gfxd_image *image);
/* Its id in an offload bundle, and that bundle's index in the input or the member; NULL and GFXD_UNKNOWN
 * outside one. */
const char *gfxd_image_entry_id(const gfxd_image *image);
uint64_t gfxd_image_bundle(const gfxd_image *image);
/* Where its bytes are in the input, or GFXD_UNKNOWN if they are not there as they are. */
uint64_t gfxd_image_offset(const gfxd_image *image);
uint64_t gfxd_image_size(const gfxd_image *image);
/* Whether it is stored compressed. Its size and its bytes are always given unpacked. */
bool gfxd_image_is_compressed(const gfxd_image *image);
/* Whether its end is missing. The size is then that of the part which is there. */
bool gfxd_image_is_truncated(const gfxd_image *image);
/* Copies `size` bytes from `offset` in the image, or fails. */
bool gfxd_image_read(const gfxd_image *image, uint64_t offset, void *buffer, size_t size, gfxd_error *err);

typedef enum {
    GFXD_KERNEL_ADDRESS = 0, /* of the first instruction; in a relocatable object, within its section */
    GFXD_KERNEL_CODE_BYTES = 1,
    GFXD_KERNEL_VGPRS = 2, /* includes the AGPRs where they share the register file */
    GFXD_KERNEL_AGPRS = 3,
    GFXD_KERNEL_SGPRS = 4,
    GFXD_KERNEL_VGPR_SPILLS = 5,
    GFXD_KERNEL_SGPR_SPILLS = 6,
    GFXD_KERNEL_LDS_BYTES = 7,     /* static, per workgroup */
    GFXD_KERNEL_SCRATCH_BYTES = 8, /* static, per work-item */
    GFXD_KERNEL_KERNARG_BYTES = 9,
    GFXD_KERNEL_WAVE_SIZE = 10,
    GFXD_KERNEL_MAX_WORKGROUP_SIZE = 11,
    GFXD_KERNEL_DYNAMIC_STACK = 12 /* 1 if the scratch size is only a minimum */
} gfxd_kernel_property;

/* The kernels in address order; none unless the image is a code object. Damage gives an error together with
 * the kernels that were readable. NULL only if there is no memory. The result outlives the image. */
gfxd_kernels *gfxd_kernels_open(const gfxd_image *image, gfxd_error *err);
void gfxd_kernels_close(gfxd_kernels *kernels);
size_t gfxd_kernels_count(const gfxd_kernels *kernels);
/* NULL past the end. */
const gfxd_kernel *gfxd_kernels_at(const gfxd_kernels *kernels, size_t index);

/* As in the file, so mangled for C++. */
const char *gfxd_kernel_name(const gfxd_kernel *kernel);
/* GFXD_UNKNOWN if the file does not say, or if this release does not know the property. */
uint64_t gfxd_kernel_get(const gfxd_kernel *kernel, gfxd_kernel_property property);
/* The name as people read it, or as it is if it is not mangled. Like snprintf it cuts the text to fit `size`
 * with a NUL, and returns the whole length. */
size_t gfxd_kernel_demangle(const gfxd_kernel *kernel, char *text, size_t size);
/* Where its GFXD_KERNEL_CODE_BYTES are, for gfxd_image_read. GFXD_UNKNOWN unless all are in the image. */
uint64_t gfxd_kernel_code_offset(const gfxd_kernel *kernel);

/* The 64 bytes of its descriptor, or the 256 of an amd_kernel_code_t. NULL and a size of 0 if it has none. */
const void *gfxd_kernel_descriptor(const gfxd_kernel *kernel, size_t *size);
/* The name of a field that its descriptor has on this processor, counted in byte order; NULL past the end. */
const char *gfxd_kernel_field_name(const gfxd_kernel *kernel, size_t index);
/* The bits of the field with that name, as in "user_sgpr_count". False if it has no such field. */
bool gfxd_kernel_field(const gfxd_kernel *kernel, const char *name, uint64_t *value);

typedef enum {
    GFXD_METADATA_OTHER = 0,    /* such as nil or a float, which are there only in `packed` */
    GFXD_METADATA_BOOL = 1,     /* `number` is 0 or 1 */
    GFXD_METADATA_UNSIGNED = 2, /* `number` is the value */
    GFXD_METADATA_NEGATIVE = 3, /* `number` is the value in two's complement */
    GFXD_METADATA_STRING = 4,   /* `number` counts the `bytes` */
    GFXD_METADATA_BINARY = 5,   /* likewise */
    GFXD_METADATA_ARRAY = 6,    /* `number` counts the elements */
    GFXD_METADATA_MAP = 7       /* `number` counts the pairs */
} gfxd_metadata_type;

/* One value in the metadata. What it points to lasts until the kernels are closed. */
typedef struct gfxd_metadata {
    size_t struct_size;
    gfxd_metadata_type type;
    uint64_t number;
    const char *bytes;  /* with no NUL after them; NULL for other types */
    const void *packed; /* the whole value as MessagePack, whatever form it has in the file */
    size_t packed_size;
} gfxd_metadata;

/* Each finds the value at a path of keys and indices, from a kernel's own map (".args/0/.size") or from the
 * top of the image's metadata ("amdhsa.target"). An empty path gives that map. False if there is none. */
bool gfxd_kernel_metadata(const gfxd_kernel *kernel, const char *path, gfxd_metadata *value);
bool gfxd_kernels_metadata(const gfxd_kernels *kernels, const char *path, gfxd_metadata *value);

/* The instruction set of one processor at one wave size. It is constant, and is never freed. */
typedef struct gfxd_isa gfxd_isa;

/* For a target id such as "gfx90a:xnack-". NULL if that is NULL or its instructions are unknown. A wave size
 * that the processor lacks, such as 0 or GFXD_UNKNOWN, gives its usual one. */
const gfxd_isa *gfxd_isa_for_target(const char *target, uint64_t wave_size);

/* Where execution goes after an instruction. */
typedef enum {
    GFXD_CONTROL_NEXT = 0,
    GFXD_CONTROL_BRANCH = 1, /* elsewhere or to the next, by a condition */
    GFXD_CONTROL_JUMP = 2,   /* elsewhere; a return is one too */
    GFXD_CONTROL_CALL = 3,
    GFXD_CONTROL_END = 4 /* of the wave */
} gfxd_control;

typedef struct gfxd_decoded {
    size_t struct_size;
    size_t text_length; /* of the whole text, even if that was cut */
    gfxd_control control;
    bool has_target;         /* it names the place that it goes to, rather than a register */
    int64_t target_distance; /* in bytes, from its own first one */
    /* These last as long as the library, and are NULL if there is no valid instruction. */
    const char *mnemonic;        /* as the text starts, with any suffix such as _e32 */
    const char *second_mnemonic; /* of a pair of instructions in one (VOPD); else "" */
    const char *class_name;      /* its kind of work, such as "valu", "lds" or "branch" */
} gfxd_decoded;

/* Decodes the instruction at the start of `code`, and returns its size in bytes, or 0 if no valid one lies
 * whole in `code_size`. It writes LLVM's syntax to `text`, cut to fit `text_size` with a NUL, and allocates
 * nothing. `decoded` may be NULL, and so may `text` if its size is 0. */
size_t gfxd_disassemble(const gfxd_isa *isa, const void *code, size_t code_size, char *text, size_t text_size,
                        gfxd_decoded *decoded);

/* One register: "v0", "a3", "s4", "ttmp2", "vcc", "exec", "scc", "m0", "pc", "mode", or another name of
 * LLVM's syntax such as "flat_scratch_lo". "vcc" and "exec" are the wave's lane masks at either wave size.
 * Only in wave32 are "vcc_hi" and "exec_hi" registers of their own. */
typedef struct gfxd_register_name {
    char text[32];
} gfxd_register_name;

/* The registers that the instruction at the start of `code` reads or writes, those that it does not name
 * included, each once. They return how many there are, and store the first `capacity`; `names` may be NULL if
 * that is 0. Without a valid instruction they return GFXD_UNKNOWN. `vgpr_msb` is the operand of the
 * s_set_vgpr_msb that is in force on gfx1250, or 0. */
uint64_t gfxd_registers_read(const gfxd_isa *isa, const void *code, size_t code_size, unsigned vgpr_msb,
                             gfxd_register_name *names, size_t capacity);
uint64_t gfxd_registers_written(const gfxd_isa *isa, const void *code, size_t code_size, unsigned vgpr_msb,
                                gfxd_register_name *names, size_t capacity);

#ifdef __GNUC__
#pragma GCC visibility pop
#endif
#ifdef __cplusplus
}
#endif

#endif
