/* Prints what the public interface reads from the kernels of each image, for test_api.py to judge:
 *     api_reader names|descriptors|code|threads FILE
 *     api_reader metadata FILE PATH...
 *     api_reader decode TARGET WAVE_SIZE TEXT_SIZE STRUCT_GROWTH < CODE */
#include <gfxdump/gfxdump.h>
#include <inttypes.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { THREADS = 4, ROOM = 1024, UNTOUCHED = 0x55 };

typedef struct {
    const gfxd_image *image;
    const gfxd_kernels *kernels;
    char **words;
    FILE *out;
} request;

static void print_hex(FILE *out, const void *bytes, size_t size) {
    (void)fputs("\tx", out);
    for (size_t i = 0; i < size; i++)
        (void)fprintf(out, "%02x", ((const uint8_t *)bytes)[i]);
}

static void print_names(FILE *out, const gfxd_kernel *kernel) {
    char whole[ROOM], cut[6];
    const size_t length = gfxd_kernel_demangle(kernel, NULL, 0);
    gfxd_kernel_demangle(kernel, whole, sizeof whole);
    gfxd_kernel_demangle(kernel, cut, sizeof cut);
    (void)fprintf(out, "name\t%zu\t%s\t%s\n", length, whole, cut);
}

static void print_descriptor(FILE *out, const gfxd_kernel *kernel) {
    size_t size = 1;
    uint64_t value = 0;
    const void *bytes = gfxd_kernel_descriptor(kernel, &size);
    (void)fprintf(out, "descriptor\t%d", gfxd_kernel_field(kernel, "no_such_field", &value));
    print_hex(out, bytes, size);
    const char *name = NULL;
    for (size_t i = 0; (name = gfxd_kernel_field_name(kernel, i)); i++)
        if (gfxd_kernel_field(kernel, name, &value))
            (void)fprintf(out, "\t%s\t%" PRId64, name, (int64_t)value);
    (void)fputc('\n', out);
}

static void print_code(FILE *out, const gfxd_image *image, const gfxd_kernel *kernel) {
    const gfxd_isa *isa =
        gfxd_isa_for_target(gfxd_image_target(image), gfxd_kernel_get(kernel, GFXD_KERNEL_WAVE_SIZE));
    const uint64_t offset = gfxd_kernel_code_offset(kernel),
                   address = gfxd_kernel_get(kernel, GFXD_KERNEL_ADDRESS);
    const size_t size = offset == GFXD_UNKNOWN ? 0 : (size_t)gfxd_kernel_get(kernel, GFXD_KERNEL_CODE_BYTES);
    (void)fprintf(out, "offset\t%" PRId64 "\n", (int64_t)offset);
    uint8_t *code = size ? malloc(size) : NULL;
    for (size_t at = 0, step = code && gfxd_image_read(image, offset, code, size, NULL); step && at < size;
         at += step) {
        char text[ROOM];
        gfxd_decoded decoded = {sizeof decoded};
        step = gfxd_disassemble(isa, code + at, size - at, text, sizeof text, &decoded);
        (void)fprintf(out, "line\t%" PRIu64 "\t%zu\t%s\n", address + at, step, text);
    }
    free(code);
}

static void print_value(FILE *out, const char *kind, bool is_found, const gfxd_metadata *value) {
    (void)fputs(kind, out);
    if (is_found) {
        (void)fprintf(out, "\t%d\t%" PRId64, (int)value->type, (int64_t)value->number);
        print_hex(out, value->bytes, value->bytes ? (size_t)value->number : 0);
        print_hex(out, value->packed, value->packed_size);
    }
    (void)fputc('\n', out);
}

static void *answer(void *argument) {
    const request *r = argument;
    const bool is_all = strcmp(r->words[0], "threads") == 0;
    gfxd_metadata value = {sizeof value};
    for (char **path = r->words + 2; *path; path++)
        print_value(r->out, "image", gfxd_kernels_metadata(r->kernels, *path, &value), &value);
    for (size_t i = 0; i < gfxd_kernels_count(r->kernels); i++) {
        const gfxd_kernel *kernel = gfxd_kernels_at(r->kernels, i);
        if (is_all || strcmp(r->words[0], "names") == 0)
            print_names(r->out, kernel);
        if (is_all || strcmp(r->words[0], "descriptors") == 0)
            print_descriptor(r->out, kernel);
        if (is_all || strcmp(r->words[0], "code") == 0)
            print_code(r->out, r->image, kernel);
        for (char **path = r->words + 2; *path; path++)
            print_value(r->out, "kernel", gfxd_kernel_metadata(kernel, *path, &value), &value);
    }
    return NULL;
}

/* All share the image and its kernels. Their answers are printed one after another. */
static void answer_at_once(request shared) {
    struct {
        request request;
        pthread_t thread;
        char *text;
        size_t size;
    } all[THREADS];
    for (size_t i = 0; i < THREADS; i++) {
        all[i].request = shared;
        all[i].request.out = open_memstream(&all[i].text, &all[i].size);
        if (!all[i].request.out || pthread_create(&all[i].thread, NULL, answer, &all[i].request) != 0)
            abort();
    }
    for (size_t i = 0; i < THREADS; i++) {
        pthread_join(all[i].thread, NULL);
        (void)fclose(all[i].request.out);
        (void)fputs(all[i].text, shared.out);
        free(all[i].text);
    }
}

/* The error has failed before, which must change neither it nor the result. */
static bool visit(void *words, gfxd_image *image) {
    gfxd_error stale = {0, "stale"};
    gfxd_kernels *kernels = gfxd_kernels_open(image, &stale);
    request r = {image, kernels, (char **)words, stdout};
    if (!kernels || strcmp(stale.what, "stale") != 0)
        abort();
    if (strcmp(r.words[0], "threads") == 0)
        answer_at_once(r);
    else
        answer(&r);
    gfxd_kernels_close(kernels);
    return true;
}

/* The bytes that follow the struct show what a caller of another release would get. */
static void decode(char **words) {
    uint8_t code[ROOM];
    const size_t code_size = fread(code, 1, sizeof code, stdin), text_size = strtoul(words[2], NULL, 10);
    struct {
        gfxd_decoded known;
        uint8_t later[16];
    } result;
    memset(&result, UNTOUCHED, sizeof result);
    result.known.struct_size = sizeof result.known + (size_t)strtol(words[3], NULL, 10);
    char text[ROOM];
    memset(text, UNTOUCHED, sizeof text);
    const gfxd_isa *isa = gfxd_isa_for_target(*words[0] ? words[0] : NULL, strtoull(words[1], NULL, 10));
    const size_t size =
        gfxd_disassemble(isa, code, code_size, text_size ? text : NULL, text_size, &result.known);
    printf("decoded\t%d\t%zu\t%zu\t%d\t%d\t%" PRId64 "\t%.*s\t%c", isa != NULL, size,
           result.known.text_length, (int)result.known.control, result.known.has_target,
           result.known.target_distance, (int)text_size, text, text[text_size]);
    print_hex(stdout, result.later, sizeof result.later);
    printf("\n");
}

static void print_registers(const char *kind, uint64_t count, const gfxd_register_name *names,
                            size_t capacity) {
    printf("%s\t%" PRId64, kind, (int64_t)count);
    for (size_t i = 0; count != GFXD_UNKNOWN && i < count && i < capacity; i++)
        printf("\t%s", names[i].text);
    printf("\n");
}

/* The names are on the heap, where the sanitizers see a write past their capacity. */
static void describe(char **words) {
    uint8_t code[ROOM];
    const size_t size = fread(code, 1, sizeof code, stdin), capacity = strtoul(words[3], NULL, 10);
    const gfxd_isa *isa = gfxd_isa_for_target(words[0], strtoull(words[1], NULL, 10));
    const unsigned banks = (unsigned)strtoul(words[2], NULL, 10);
    gfxd_decoded decoded = {sizeof decoded};
    gfxd_disassemble(isa, code, size, NULL, 0, &decoded);
    if (decoded.mnemonic)
        printf("is\t%s\t%s\t%s\n", decoded.mnemonic, decoded.second_mnemonic, decoded.class_name);
    gfxd_register_name *names = capacity ? calloc(capacity, sizeof *names) : NULL;
    if (capacity && !names)
        abort();
    print_registers("reads", gfxd_registers_read(isa, code, size, banks, names, capacity), names, capacity);
    print_registers("writes", gfxd_registers_written(isa, code, size, banks, names, capacity), names,
                    capacity);
    free(names);
}

int main(int argc, char **argv) {
    if (argc == 6 && strcmp(argv[1], "decode") == 0) {
        decode(argv + 2);
        return EXIT_SUCCESS;
    }
    if (argc == 6 && strcmp(argv[1], "describe") == 0) {
        describe(argv + 2);
        return EXIT_SUCCESS;
    }
    gfxd_input *input = argc >= 3 ? gfxd_input_open(argv[2], NULL) : NULL;
    const bool is_sound = input && gfxd_input_walk(input, visit, (void *)(argv + 1), NULL);
    gfxd_input_close(input);
    return is_sound ? EXIT_SUCCESS : EXIT_FAILURE;
}
