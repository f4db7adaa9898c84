#include "kernel/metadata.h"

#include "base/packed.h"
#include "elf/identity.h"
#include "kernel/old_metadata.h"

#define KERNELS_KEY "amdhsa.kernels"

static const struct {
    gfxd_text key;
    gfxd_kernel_property property;
} numbers[] = {
    {GFXD_TEXT(".vgpr_count"), GFXD_KERNEL_VGPRS},
    {GFXD_TEXT(".agpr_count"), GFXD_KERNEL_AGPRS},
    {GFXD_TEXT(".sgpr_count"), GFXD_KERNEL_SGPRS},
    {GFXD_TEXT(".vgpr_spill_count"), GFXD_KERNEL_VGPR_SPILLS},
    {GFXD_TEXT(".sgpr_spill_count"), GFXD_KERNEL_SGPR_SPILLS},
    {GFXD_TEXT(".group_segment_fixed_size"), GFXD_KERNEL_LDS_BYTES},
    {GFXD_TEXT(".private_segment_fixed_size"), GFXD_KERNEL_SCRATCH_BYTES},
    {GFXD_TEXT(".kernarg_segment_size"), GFXD_KERNEL_KERNARG_BYTES},
    {GFXD_TEXT(".wavefront_size"), GFXD_KERNEL_WAVE_SIZE},
    {GFXD_TEXT(".max_flat_workgroup_size"), GFXD_KERNEL_MAX_WORKGROUP_SIZE},
    {GFXD_TEXT(".uses_dynamic_stack"), GFXD_KERNEL_DYNAMIC_STACK},
};

static void store_number(gfxd_kernel *kernel, gfxd_text key, gfxd_msgpack value, uint64_t offset,
                         gfxd_error *err) {
#pragma GCC unroll 16 /* so that each comparison is with a constant */
    for (size_t i = 0; i < GFXD_COUNT(numbers); i++) {
        if (!gfxd_text_equal(numbers[i].key, key))
            continue;
        if (value.type == GFXD_MSGPACK_UNSIGNED || value.type == GFXD_MSGPACK_BOOL)
            kernel->value[numbers[i].property] = value.number;
        else
            gfxd_refuse_count(numbers[i].key.data, offset, err);
    }
}

/* 0 unless it is a list of counts. */
static uint64_t product_of(gfxd_text list) {
    uint64_t product = gfxd_packed_inside(list, GFXD_MSGPACK_ARRAY).size != 0;
    for (gfxd_text counts = gfxd_packed_inside(list, GFXD_MSGPACK_ARRAY); counts.size;) {
        const uint64_t count = gfxd_packed_number(gfxd_packed_next(&counts));
        product = count <= UINT32_MAX && product <= UINT32_MAX ? product * count : 0;
    }
    return product;
}

/* Arguments are most of the metadata, and the instances of a template mostly have the same ones. */
typedef struct {
    gfxd_text lists[4];
    size_t count;
} recent_arguments;

static bool skip_arguments(gfxd_reader *r, recent_arguments *recent) {
    gfxd_reader ahead = *r;
    const gfxd_text rest = gfxd_read_text(&ahead, gfxd_reader_left(r));
    for (size_t i = 0; i < GFXD_COUNT(recent->lists) && i < recent->count; i++) {
        const gfxd_text list = recent->lists[i];
        if (list.size <= rest.size && memcmp(list.data, rest.data, list.size) == 0)
            return gfxd_read_bytes(r, list.size) != NULL;
    }
    if (!gfxd_msgpack_skip(r, 1))
        return false;
    recent->lists[recent->count++ % GFXD_COUNT(recent->lists)] =
        (gfxd_text){rest.data, rest.size - gfxd_reader_left(r)};
    return true;
}

static bool read_kernel(gfxd_reader *r, recent_arguments *recent, gfxd_metadata_visitor *visit,
                        void *context) {
    const uint64_t start = gfxd_reader_offset(r);
    const size_t first = r->pos;
    gfxd_kernel kernel;
    gfxd_kernel_clear(&kernel);
    gfxd_text symbol = {"", 0};
    uint64_t pairs = 0;
    if (!gfxd_msgpack_enter(r, GFXD_MSGPACK_MAP, "a kernel in the metadata", &pairs))
        return false;
    for (; pairs; pairs--) {
        const gfxd_text key = gfxd_msgpack_text(gfxd_msgpack_read_whole(r));
        const size_t at = r->pos;
        if (gfxd_text_is(key, ".args")) {
            if (!skip_arguments(r, recent))
                return false;
            kernel.args = (gfxd_text){(const char *)r->data + at, r->pos - at};
            kernel.args_offset = r->origin + at;
            continue;
        }
        const gfxd_msgpack value = gfxd_msgpack_read_whole(r);
        if (value.type == GFXD_MSGPACK_INVALID)
            return false;
        if (gfxd_text_is(key, ".name")) {
            kernel.name = gfxd_msgpack_text(value);
        } else if (gfxd_text_is(key, ".symbol")) {
            symbol = gfxd_msgpack_text(value);
        } else if (gfxd_text_is(key, ".reqd_workgroup_size")) {
            kernel.footprint.required_block_size =
                product_of((gfxd_text){(const char *)r->data + at, r->pos - at});
        } else {
            store_number(&kernel, key, value, r->origin + at, r->err);
        }
    }
    kernel.metadata = (gfxd_text){(const char *)r->data + first, r->pos - first};
    if (kernel.name.size || symbol.size)
        visit(context, &kernel, symbol);
    else
        gfxd_fail(r->err, start, "a kernel in the metadata has neither .name nor .symbol");
    return true;
}

static bool read_kernels(gfxd_reader *r, gfxd_metadata_visitor *visit, void *context) {
    uint64_t count = 0;
    bool sound = gfxd_msgpack_enter(r, GFXD_MSGPACK_ARRAY, KERNELS_KEY " in the metadata", &count);
    recent_arguments recent = {0};
    for (; sound && count; count--)
        sound = read_kernel(r, &recent, visit, context);
    return sound;
}

/* Moves to the next list of kernels among the `*pairs` that are left of the outermost map. */
static bool find_kernels(gfxd_reader *r, uint64_t *pairs) {
    while (*pairs) {
        --*pairs;
        if (gfxd_text_is(gfxd_msgpack_text(gfxd_msgpack_read_whole(r)), KERNELS_KEY))
            return true;
        if (!gfxd_msgpack_skip(r, 1))
            break;
    }
    return false;
}

static void read_note(const gfxd_note *note, gfxd_metadata_visitor *visit, void *context, gfxd_error *err) {
    gfxd_reader r = gfxd_note_reader(note, err);
    uint64_t pairs = 0;
    bool sound = gfxd_msgpack_enter(&r, GFXD_MSGPACK_MAP, "the metadata", &pairs);
    while (sound && find_kernels(&r, &pairs))
        sound = read_kernels(&r, visit, context);
    if (sound)
        gfxd_msgpack_check_end(r);
}

void gfxd_stated_kernels(gfxd_elf *elf, gfxd_metadata_visitor *visit, void *context, gfxd_error *err) {
    const gfxd_notes notes = gfxd_elf_notes(elf, err);
    for (size_t i = 0; i < notes.count; i++) {
        if (gfxd_is_metadata_note(&notes.items[i]))
            read_note(&notes.items[i], visit, context, err);
        else if (gfxd_note_role_of(&notes.items[i]) == GFXD_NOTE_OLD_METADATA)
            gfxd_old_metadata_kernels(&notes.items[i], visit, context, &elf->arena, err);
    }
    /* The earliest metadata had a section to itself. */
    const gfxd_section *section =
        gfxd_elf_is_modern(&elf->header) ? NULL : gfxd_elf_section_named(elf, ".AMDGPU.runtime_metadata");
    if (!section)
        return;
    gfxd_reader r = gfxd_range_load(gfxd_elf_section_range(elf, section), &elf->arena, err);
    const gfxd_note note = {GFXD_TEXT("AMD"), GFXD_NT_KEY_STREAM, gfxd_read_text(&r, r.size), r.origin};
    gfxd_old_metadata_kernels(&note, visit, context, &elf->arena, err);
}

typedef struct {
    gfxd_name_test *wanted;
    void *context;
    gfxd_arena *arena;
    gfxd_error *err;
    char *end;
    uint32_t count;
} selection;

static void keep_if_wanted(void *context, const gfxd_kernel *stated, gfxd_text symbol) {
    selection *s = context;
    if (!s->wanted(s->context, gfxd_text_copy(stated->name.size ? stated->name : symbol, s->arena, s->err)))
        return;
    s->end = mempcpy(s->end, stated->metadata.data, stated->metadata.size);
    s->count++;
}

gfxd_text gfxd_metadata_select(const gfxd_note *note, gfxd_name_test *wanted, void *context,
                               gfxd_arena *arena, gfxd_error *err) {
    gfxd_reader r = gfxd_note_reader(note, err);
    char *start = gfxd_arena_alloc(arena, note->data.size + GFXD_MSGPACK_PUT_SIZE, 1, err);
    uint64_t pairs = 0;
    if (!start || !gfxd_msgpack_enter(&r, GFXD_MSGPACK_MAP, "the metadata", &pairs) ||
        !find_kernels(&r, &pairs))
        return (gfxd_text){"", 0};
    char *array = mempcpy(start, r.data, r.pos);
    selection s = {wanted, context, arena, err, array + GFXD_MSGPACK_PUT_SIZE, 0};
    if (!read_kernels(&r, keep_if_wanted, &s) || !s.count)
        return (gfxd_text){"", 0};
    gfxd_msgpack_put(array, GFXD_MSGPACK_ARRAY, s.count);
    const gfxd_text rest = gfxd_read_text(&r, gfxd_reader_left(&r));
    return (gfxd_text){start, (size_t)((char *)mempcpy(s.end, rest.data, rest.size) - start)};
}
