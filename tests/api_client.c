/* Prints what the public interface says of a file, for test_api.py to judge: api_client path|memory FILE N.
 * It stops after N images, and uses them only once the input is closed. */
#include <gfxdump/gfxdump.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_IMAGES = 16, LARGEST_FILE = 1 << 20 };

typedef struct {
    gfxd_image *items[MOST_IMAGES];
    size_t count, wanted;
} image_list;

static bool keep(void *context, gfxd_image *image) {
    image_list *images = context;
    images->items[images->count++] = gfxd_image_retain(image);
    return images->count < images->wanted && images->count < MOST_IMAGES;
}

static void print_error(const gfxd_error *err) {
    if (err->what[0])
        printf("error\t%" PRId64 "\t%s\n", (int64_t)err->offset, err->what);
}

static void print_image(const gfxd_image *image) {
    gfxd_error err = {0}, past_the_end = {0};
    char magic[5] = "", byte = 0;
    const char *target = gfxd_image_target(image), *entry_id = gfxd_image_entry_id(image);
    gfxd_image_read(image, 1, magic, 3, &err);
    const bool refused = !gfxd_image_read(image, gfxd_image_size(image), &byte, 1, &past_the_end);
    printf("image\t%s\t%s\t%" PRId64 "\t%" PRIu64 "\t%" PRIu64 "\t%d\t%d\t%s\t%d\n", target ? target : "-",
           entry_id ? entry_id : "-", (int64_t)gfxd_image_bundle(image), gfxd_image_offset(image),
           gfxd_image_size(image), (int)gfxd_image_get_kind(image), gfxd_image_is_truncated(image), magic,
           refused && past_the_end.what[0]);
    print_error(&err);
}

/* One property more than there are, as a program built for a later release would ask. */
static void print_kernels(const gfxd_kernels *kernels) {
    printf("count\t%zu\n", gfxd_kernels_count(kernels));
    for (size_t i = 0; gfxd_kernels_at(kernels, i); i++) {
        const gfxd_kernel *kernel = gfxd_kernels_at(kernels, i);
        printf("kernel\t%s", gfxd_kernel_name(kernel));
        for (unsigned property = 0; property <= GFXD_KERNEL_DYNAMIC_STACK + 1; property++)
            printf("\t%" PRId64, (int64_t)gfxd_kernel_get(kernel, (gfxd_kernel_property)property));
        printf("\n");
    }
}

static gfxd_input *open_in_memory(const char *path, gfxd_error *err) {
    static char data[LARGEST_FILE];
    FILE *file = fopen(path, "rb");
    if (!file)
        return NULL;
    const size_t size = fread(data, 1, sizeof data, file);
    (void)fclose(file);
    return gfxd_input_open_memory(data, size, err);
}

int main(int argc, char **argv) {
    if (argc != 4)
        return EXIT_FAILURE;
    gfxd_error err = {0};
    image_list images = {.wanted = strtoul(argv[3], NULL, 10)};
    gfxd_input *input =
        strcmp(argv[1], "path") == 0 ? gfxd_input_open(argv[2], &err) : open_in_memory(argv[2], &err);
    printf("walked\t%d\n", input && gfxd_input_walk(input, keep, &images, &err));
    gfxd_input_close(input);
    print_error(&err);
    for (size_t i = 0; i < images.count; i++) {
        gfxd_error damage = {0};
        print_image(images.items[i]);
        gfxd_kernels *kernels = gfxd_kernels_open(images.items[i], &damage);
        gfxd_image_release(images.items[i]);
        if (kernels)
            print_kernels(kernels);
        gfxd_kernels_close(kernels);
    }
    gfxd_image_release(NULL);
    gfxd_kernels_close(NULL);
    return EXIT_SUCCESS;
}
