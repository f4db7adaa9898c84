#include "kernel/old_metadata.h"

#include "base/packed.h"
#include "base/text.h"
#include "kernel/argument.h"
#include "kernel/note.h"

#include <ctype.h>

/* A key in the YAML of v2, and in the runtime metadata before it. */
typedef struct {
    const char *later, *earlier;
} spellings;

static const spellings kernels_key = {"Kernels", "amd.Kernels"}, name_key = {"Name", "amd.KernelName"},
                       args_key = {"Args", "amd.Args"}, align_key = {"Align", "amd.ArgAlign"};

/* The runtime metadata has numbers for these words. */
static const char *const kinds[] = {"ByValue",
                                    "GlobalBuffer",
                                    "DynamicSharedPointer",
                                    "Sampler",
                                    "Image",
                                    "Pipe",
                                    "Queue",
                                    "HiddenGlobalOffsetX",
                                    "HiddenGlobalOffsetY",
                                    "HiddenGlobalOffsetZ",
                                    "HiddenNone",
                                    "HiddenPrintfBuffer",
                                    "HiddenDefaultQueue",
                                    "HiddenCompletionAction",
                                    NULL};
static const char *const spaces[] = {"Private", "Global", "Constant", "Local", "Generic", "Region", NULL};
static const char *const accesses[] = {"Default", "ReadOnly", "WriteOnly", "ReadWrite", NULL};

static const struct {
    spellings key;
    const char *const *words;
    bool is_flag;
} argument_keys[GFXD_ARGUMENT_PROPERTY_COUNT] = {
    [GFXD_ARGUMENT_OFFSET] = {{"Offset", "Offset"}},
    [GFXD_ARGUMENT_SIZE] = {{"Size", "amd.ArgSize"}},
    [GFXD_ARGUMENT_VALUE_KIND] = {{"ValueKind", "amd.ArgKind"}, kinds},
    [GFXD_ARGUMENT_NAME] = {{"Name", "amd.ArgName"}},
    [GFXD_ARGUMENT_TYPE_NAME] = {{"TypeName", "amd.ArgTypeName"}},
    [GFXD_ARGUMENT_ADDRESS_SPACE] = {{"AddrSpaceQual", "amd.ArgAddrQual"}, spaces},
    [GFXD_ARGUMENT_ACCESS] = {{"AccQual", "amd.ArgAccQual"}, accesses},
    [GFXD_ARGUMENT_ACTUAL_ACCESS] = {{"ActualAccQual", "amd.ArgActualAcc"}, accesses},
    [GFXD_ARGUMENT_POINTEE_ALIGN] = {{"PointeeAlign", "amd.ArgPointeeAlign"}},
    [GFXD_ARGUMENT_IS_CONST] = {{"IsConst", "amd.ArgIsConst"}, .is_flag = true},
    [GFXD_ARGUMENT_IS_RESTRICT] = {{"IsRestrict", "amd.ArgIsRestrict"}, .is_flag = true},
    [GFXD_ARGUMENT_IS_VOLATILE] = {{"IsVolatile", "amd.ArgIsVolatile"}, .is_flag = true},
    [GFXD_ARGUMENT_IS_PIPE] = {{"IsPipe", "amd.ArgIsPipe"}, .is_flag = true},
};

/* In CodeProps. The wave size is left to the kernel's header, since some producers put its logarithm here. */
static const gfxd_stated_count counts[] = {
    {"NumVGPRs", GFXD_KERNEL_VGPRS},
    {"NumSGPRs", GFXD_KERNEL_SGPRS},
    {"NumSpilledVGPRs", GFXD_KERNEL_VGPR_SPILLS},
    {"NumSpilledSGPRs", GFXD_KERNEL_SGPR_SPILLS},
    {"GroupSegmentFixedSize", GFXD_KERNEL_LDS_BYTES},
    {"PrivateSegmentFixedSize", GFXD_KERNEL_SCRATCH_BYTES},
    {"KernargSegmentSize", GFXD_KERNEL_KERNARG_BYTES},
    {"MaxFlatWorkGroupSize", GFXD_KERNEL_MAX_WORKGROUP_SIZE},
    {"IsDynamicCallStack", GFXD_KERNEL_DYNAMIC_STACK},
    {NULL},
};

static gfxd_text get(gfxd_text map, spellings key) {
    const gfxd_text value = gfxd_packed_get(map, key.later);
    return value.size ? value : gfxd_packed_get(map, key.earlier);
}

static gfxd_text elements(gfxd_text map, spellings key, uint64_t offset, gfxd_error *err) {
    const gfxd_text value = get(map, key);
    const gfxd_msgpack_type type = gfxd_packed_item(value).type;
    if (type > GFXD_MSGPACK_NIL && type != GFXD_MSGPACK_ARRAY)
        gfxd_fail(err, offset, "%s in the metadata is not an array", key.later);
    return gfxd_packed_inside(value, GFXD_MSGPACK_ARRAY);
}

enum { WORD_ROOM = 128 };

/* "GlobalBuffer" becomes "global_buffer". Later versions leave out what these call "Default". */
static gfxd_msgpack respelt(gfxd_msgpack item, const char *const *words, char room[WORD_ROOM]) {
    gfxd_text word = gfxd_msgpack_text(item);
    for (size_t i = 0; item.type == GFXD_MSGPACK_UNSIGNED && words[i]; i++)
        word = i == item.number ? gfxd_text_of(words[i]) : word;
    if (gfxd_text_is(word, "Default"))
        return (gfxd_msgpack){GFXD_MSGPACK_INVALID};
    if (gfxd_text_is(word, "HiddenMultiGridSyncArg"))
        word = gfxd_text_of("HiddenMultigridSyncArg");
    if (!word.size || word.size > WORD_ROOM / 2)
        return item;
    size_t size = 0;
    for (size_t i = 0; i < word.size; i++) {
        if (i && isupper((unsigned char)word.data[i]))
            room[size++] = '_';
        room[size++] = (char)tolower((unsigned char)word.data[i]);
    }
    return (gfxd_msgpack){GFXD_MSGPACK_STRING, size, room};
}

/* Offsets follow from sizes and alignments. `*end` is that of the argument before, or GFXD_UNKNOWN. */
static uint64_t place(gfxd_text argument, uint64_t *end) {
    const uint64_t size = gfxd_packed_number(get(argument, argument_keys[GFXD_ARGUMENT_SIZE].key));
    const uint64_t align = gfxd_packed_number(get(argument, align_key));
    uint64_t offset = GFXD_UNKNOWN;
    if (*end <= UINT32_MAX && align && align <= UINT32_MAX)
        offset = (*end + align - 1) / align * align;
    *end = offset != GFXD_UNKNOWN && size <= UINT32_MAX ? offset + size : GFXD_UNKNOWN;
    return offset;
}

/* A value of the wrong type is passed on, for the reader of arguments to report. */
static void pack_argument(gfxd_packer *p, gfxd_text argument, uint64_t offset) {
    const size_t opened = gfxd_pack_open(p);
    size_t count = 0;
    for (gfxd_argument_property i = 0; i < GFXD_ARGUMENT_PROPERTY_COUNT; i++) {
        char room[WORD_ROOM];
        gfxd_msgpack item = gfxd_packed_item(get(argument, argument_keys[i].key));
        if (i == GFXD_ARGUMENT_OFFSET && offset != GFXD_UNKNOWN)
            item = (gfxd_msgpack){GFXD_MSGPACK_UNSIGNED, offset};
        else if (item.type >= GFXD_MSGPACK_ARRAY)
            item.number = 0;
        else if (argument_keys[i].words)
            item = respelt(item, argument_keys[i].words, room);
        else if (argument_keys[i].is_flag && item.type == GFXD_MSGPACK_UNSIGNED)
            item.type = GFXD_MSGPACK_BOOL;
        if (item.type <= GFXD_MSGPACK_NIL)
            continue;
        gfxd_pack_text(p, gfxd_argument_dotted_key(i));
        gfxd_pack(p, item);
        count++;
    }
    gfxd_pack_close(p, opened, GFXD_MSGPACK_MAP, count);
}

static gfxd_text pack_arguments(gfxd_text arguments, gfxd_arena *arena, gfxd_error *err) {
    gfxd_packer p = {arena, err};
    const size_t opened = gfxd_pack_open(&p);
    size_t count = 0;
    for (uint64_t end = 0; arguments.size; count++) {
        const gfxd_text argument = gfxd_packed_next(&arguments);
        pack_argument(&p, argument, place(argument, &end));
    }
    gfxd_pack_close(&p, opened, GFXD_MSGPACK_ARRAY, count);
    return gfxd_packer_result(&p);
}

void gfxd_old_metadata_kernels(const gfxd_note *note, gfxd_metadata_visitor *visit, void *context,
                               gfxd_arena *arena, gfxd_error *err) {
    const gfxd_text value = gfxd_note_value(note, arena, err);
    if (value.size && gfxd_packed_item(value).type != GFXD_MSGPACK_MAP)
        gfxd_fail(err, note->offset, "the metadata is not a map");
    for (gfxd_text kernels = elements(value, kernels_key, note->offset, err); kernels.size;) {
        gfxd_kernel kernel;
        gfxd_kernel_clear(&kernel);
        kernel.metadata = gfxd_packed_next(&kernels);
        kernel.name = gfxd_packed_string(get(kernel.metadata, name_key));
        if (!kernel.name.size) {
            gfxd_fail(err, note->offset, "a kernel in the metadata has no name");
            continue;
        }
        const gfxd_text properties = gfxd_packed_get(kernel.metadata, "CodeProps");
        /* The revision with this key counts spills too, and leaves out a count of 0. */
        if (gfxd_packed_get(properties, "MaxFlatWorkGroupSize").size)
            kernel.value[GFXD_KERNEL_VGPR_SPILLS] = kernel.value[GFXD_KERNEL_SGPR_SPILLS] = 0;
        gfxd_take_counts(&kernel, properties, counts, note->offset, err);
        kernel.args = pack_arguments(elements(kernel.metadata, args_key, note->offset, err), arena, err);
        kernel.args_offset = GFXD_NO_OFFSET;
        visit(context, &kernel, (gfxd_text){"", 0});
    }
}

gfxd_text gfxd_old_metadata_select(gfxd_text value, gfxd_name_test *wanted, void *context, gfxd_arena *arena,
                                   gfxd_error *err) {
    const gfxd_text array = get(value, kernels_key);
    gfxd_text kernels = gfxd_packed_inside(array, GFXD_MSGPACK_ARRAY);
    char *start = gfxd_arena_alloc(arena, value.size, 1, err);
    if (!start || !kernels.size)
        return (gfxd_text){"", 0};
    char *end = mempcpy(start, value.data, (size_t)(kernels.data - value.data));
    uint32_t count = 0;
    while (kernels.size) {
        const gfxd_text kernel = gfxd_packed_next(&kernels);
        if (wanted(context, gfxd_text_copy(gfxd_packed_string(get(kernel, name_key)), arena, err))) {
            end = mempcpy(end, kernel.data, kernel.size);
            count++;
        }
    }
    gfxd_msgpack_put(start + (array.data - value.data), GFXD_MSGPACK_ARRAY, count);
    const char *rest = array.data + array.size;
    end = mempcpy(end, rest, (size_t)(value.data + value.size - rest));
    return (gfxd_text){start, count ? (size_t)(end - start) : 0};
}
