/* Kernel records behind the public interface. */
#include "container/image.h"
#include "kernel/kernel.h"

#include <stdlib.h>

struct gfxd_kernels {
    gfxd_source *source; /* names point into it if it is in memory */
    gfxd_elf elf;
    gfxd_kernel_list list;
};

gfxd_kernels *gfxd_kernels_open(const gfxd_image *image, gfxd_error *err) {
    gfxd_kernels *kernels = calloc(1, sizeof *kernels);
    if (!kernels) {
        gfxd_fail_no_memory(err);
    } else if (image->kind == GFXD_IMAGE_CODE_OBJECT) {
        gfxd_image_open_elf(image, &kernels->elf, err);
        kernels->list = gfxd_kernels_load(&kernels->elf, GFXD_FROM_ALL, err);
        kernels->source = gfxd_source_retain(image->range.source);
    }
    return kernels;
}

void gfxd_kernels_close(gfxd_kernels *kernels) {
    if (!kernels)
        return;
    gfxd_elf_close(&kernels->elf);
    gfxd_source_release(kernels->source);
    free(kernels);
}

size_t gfxd_kernels_count(const gfxd_kernels *kernels) {
    return kernels->list.count;
}

const gfxd_kernel *gfxd_kernels_at(const gfxd_kernels *kernels, size_t index) {
    return index < kernels->list.count ? &kernels->list.items[index] : NULL;
}

const char *gfxd_kernel_name(const gfxd_kernel *kernel) {
    return kernel->name.data;
}

uint64_t gfxd_kernel_get(const gfxd_kernel *kernel, gfxd_kernel_property property) {
    return (unsigned)property < GFXD_KERNEL_PROPERTY_COUNT ? kernel->value[property] : GFXD_UNKNOWN;
}
