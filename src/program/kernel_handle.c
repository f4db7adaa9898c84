/* Kernel records behind the public interface. */
#include "base/packed.h"
#include "base/results.h"
#include "container/image.h"
#include "kernel/demangle.h"
#include "kernel/kernel.h"
#include "kernel/note.h"
#include "program/kernel_sizes.h"

#include <stdlib.h>

struct gfxd_kernels {
    gfxd_source *source; /* names point into it if it is in memory */
    gfxd_elf elf;
    gfxd_kernel_list list;
    gfxd_text *metadata; /* a value for each note that has some: a linker does not merge them */
    size_t metadata_count;
};

static uint64_t find_code(const gfxd_elf *elf, const gfxd_kernel *kernel) {
    const uint64_t size = kernel->value[GFXD_KERNEL_CODE_BYTES];
    if (!kernel->function)
        return GFXD_UNKNOWN;
    const gfxd_range rest = gfxd_elf_symbol_range(elf, kernel->function, UINT64_MAX);
    const uint64_t start = gfxd_kernel_header_size(kernel);
    return gfxd_range_holds(rest, start, size) ? rest.offset + start - elf->range.offset : GFXD_UNKNOWN;
}

/* Now, so that a later look into it changes nothing and needs no lock. */
static void load_metadata(gfxd_kernels *kernels, gfxd_error *err) {
    gfxd_arena *arena = &kernels->elf.arena;
    const gfxd_notes notes = gfxd_elf_notes(&kernels->elf, err);
    kernels->metadata = gfxd_arena_alloc(arena, notes.count, sizeof *kernels->metadata, err);
    for (size_t i = 0; kernels->metadata && i < notes.count; i++)
        if (gfxd_note_role_of(&notes.items[i]) != GFXD_NOTE_OTHER)
            kernels->metadata[kernels->metadata_count++] = gfxd_note_value(&notes.items[i], arena, err);
}

gfxd_kernels *gfxd_kernels_open(const gfxd_image *image, gfxd_error *err) {
    gfxd_error own = {0};
    gfxd_kernels *kernels = calloc(1, sizeof *kernels);
    if (!kernels) {
        gfxd_fail_no_memory(&own);
    } else if (image->kind == GFXD_IMAGE_CODE_OBJECT) {
        gfxd_image_open_elf(image, &kernels->elf, &own);
        kernels->list = gfxd_kernels_load_sized(&kernels->elf, &own);
        kernels->source = gfxd_source_retain(image->range.source);
        for (size_t i = 0; i < kernels->list.count; i++)
            kernels->list.items[i].code_offset = find_code(&kernels->elf, &kernels->list.items[i]);
        load_metadata(kernels, &own);
    }
    gfxd_pass_on(err, &own);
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

size_t gfxd_kernel_demangle(const gfxd_kernel *kernel, char *text, size_t size) {
    char whole[GFXD_DEMANGLED_MAX];
    return gfxd_give_text(text, size, gfxd_demangle(kernel->name, whole));
}

uint64_t gfxd_kernel_code_offset(const gfxd_kernel *kernel) {
    return kernel->code_offset;
}

const void *gfxd_kernel_descriptor(const gfxd_kernel *kernel, size_t *size) {
    *size = kernel->descriptor ? kernel->descriptor->size : 0;
    return kernel->descriptor ? kernel->descriptor->bytes : NULL;
}

static const gfxd_field *next_field(const gfxd_kernel *kernel, const gfxd_field *field) {
    return kernel->descriptor ? gfxd_descriptor_next_field(kernel->descriptor, field) : NULL;
}

const char *gfxd_kernel_field_name(const gfxd_kernel *kernel, size_t index) {
    const gfxd_field *field = next_field(kernel, NULL);
    for (; field && index; index--)
        field = next_field(kernel, field);
    return field ? field->name : NULL;
}

bool gfxd_kernel_field(const gfxd_kernel *kernel, const char *name, uint64_t *value) {
    const gfxd_field *field =
        kernel->descriptor ? gfxd_descriptor_field_named(kernel->descriptor, name) : NULL;
    if (field)
        *value = gfxd_field_value(kernel->descriptor, field);
    return field != NULL;
}

static bool give_metadata(gfxd_text root, const char *path, gfxd_metadata *value) {
    static const gfxd_metadata_type types[] = {[GFXD_MSGPACK_BOOL] = GFXD_METADATA_BOOL,
                                               [GFXD_MSGPACK_UNSIGNED] = GFXD_METADATA_UNSIGNED,
                                               [GFXD_MSGPACK_NEGATIVE] = GFXD_METADATA_NEGATIVE,
                                               [GFXD_MSGPACK_STRING] = GFXD_METADATA_STRING,
                                               [GFXD_MSGPACK_BINARY] = GFXD_METADATA_BINARY,
                                               [GFXD_MSGPACK_ARRAY] = GFXD_METADATA_ARRAY,
                                               [GFXD_MSGPACK_MAP] = GFXD_METADATA_MAP};
    const gfxd_text packed = gfxd_packed_find(root, path);
    if (!packed.size)
        return false;
    const gfxd_msgpack item = gfxd_packed_item(packed);
    const gfxd_metadata_type type = types[item.type];
    const bool is_known = type != GFXD_METADATA_OTHER;
    gfxd_give_struct(value, &(gfxd_metadata){sizeof *value, type, is_known ? item.number : 0,
                                             is_known ? item.bytes : NULL, packed.data, packed.size});
    return true;
}

bool gfxd_kernel_metadata(const gfxd_kernel *kernel, const char *path, gfxd_metadata *value) {
    return give_metadata(kernel->metadata, path, value);
}

bool gfxd_kernels_metadata(const gfxd_kernels *kernels, const char *path, gfxd_metadata *value) {
    for (size_t i = 0; i < kernels->metadata_count; i++)
        if (give_metadata(kernels->metadata[i], path, value))
            return true;
    return false;
}
