/* Reading AMD GPU binaries: open an input, walk its images, list an image's kernels.
 *
 * The library never prints or exits, and has no global state. Any thread may use a handle that a function
 * takes as const while others do the same. Each function that frees something accepts NULL. */
#ifndef GFXDUMP_GFXDUMP_H
#define GFXDUMP_GFXDUMP_H

#include <gfxdump/error.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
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

/* Returns false to end the walk. The image lasts until then, unless it is retained. */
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

/* Later releases add to the end. */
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

#ifdef __cplusplus
}
#endif

#endif
