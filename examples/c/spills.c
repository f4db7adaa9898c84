/* Lists the kernels of a file that spill registers.
 *
 *     cc spills.c $(pkg-config --cflags --libs gfxdump) -o spills */
#include <gfxdump/gfxdump.h>
#include <inttypes.h>
#include <stdio.h>

static bool show_spills(void *err, gfxd_image *image) {
    const char *target = gfxd_image_target(image);
    gfxd_kernels *kernels = gfxd_kernels_open(image, err);
    for (size_t i = 0; kernels && i < gfxd_kernels_count(kernels); i++) {
        const gfxd_kernel *kernel = gfxd_kernels_at(kernels, i);
        const uint64_t spills = gfxd_kernel_get(kernel, GFXD_KERNEL_VGPR_SPILLS);
        if (spills == 0 || spills == GFXD_UNKNOWN)
            continue;
        char name[200];
        gfxd_kernel_demangle(kernel, name, sizeof name);
        printf("%s: %s spills %" PRIu64 " VGPRs\n", target ? target : "unknown", name, spills);
    }
    gfxd_kernels_close(kernels);
    return true;
}

int main(int argc, char **argv) {
    if (argc != 2) {
        (void)fputs("Usage: spills FILE\n", stderr);
        return 2;
    }
    gfxd_error err = {0};
    gfxd_input *input = gfxd_input_open(argv[1], &err);
    if (input)
        gfxd_input_walk(input, show_spills, &err, &err);
    gfxd_input_close(input);
    if (err.what[0])
        (void)fprintf(stderr, "%s: %s\n", argv[1], err.what);
    return err.what[0] ? 2 : 0;
}
