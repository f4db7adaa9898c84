/* The metadata of code objects v3 and later: what it must hold, and where it must agree with the descriptors.
 */
#include "analysis/check.h"
#include "base/packed.h"
#include "elf/identity.h"

#include <inttypes.h>
#include <stdio.h>

typedef enum { COUNT, TEXT, LIST } value_type;

typedef struct {
    gfxd_text key;
    value_type type;
    bool is_optional;
} known_key;

enum { NAME, KERNARG_SIZE, ARGS, WAVE_SIZE, KERNARG_ALIGN, MAX_BLOCK_SIZE };
static const known_key kernel_keys[] = {
    [NAME] = {GFXD_TEXT(".name"), TEXT},
    [KERNARG_SIZE] = {GFXD_TEXT(".kernarg_segment_size"), COUNT},
    [ARGS] = {GFXD_TEXT(".args"), LIST, true},
    [WAVE_SIZE] = {GFXD_TEXT(".wavefront_size"), COUNT},
    [KERNARG_ALIGN] = {GFXD_TEXT(".kernarg_segment_align"), COUNT},
    [MAX_BLOCK_SIZE] = {GFXD_TEXT(".max_flat_workgroup_size"), COUNT},
    {GFXD_TEXT(".symbol"), TEXT},
    {GFXD_TEXT(".group_segment_fixed_size"), COUNT},
    {GFXD_TEXT(".private_segment_fixed_size"), COUNT},
    {GFXD_TEXT(".sgpr_count"), COUNT},
    {GFXD_TEXT(".vgpr_count"), COUNT},
    {GFXD_TEXT(".agpr_count"), COUNT, true},
    {GFXD_TEXT(".sgpr_spill_count"), COUNT, true},
    {GFXD_TEXT(".vgpr_spill_count"), COUNT, true},
};

enum { OFFSET, SIZE };
static const known_key argument_keys[] = {[OFFSET] = {GFXD_TEXT(".offset"), COUNT},
                                          [SIZE] = {GFXD_TEXT(".size"), COUNT},
                                          {GFXD_TEXT(".value_kind"), TEXT}};

enum { KERNELS, VERSION, TARGET };
static const known_key top_keys[] = {[KERNELS] = {GFXD_TEXT("amdhsa.kernels"), LIST},
                                     [VERSION] = {GFXD_TEXT("amdhsa.version"), LIST},
                                     [TARGET] = {GFXD_TEXT("amdhsa.target"), TEXT, true}};

typedef struct {
    const gfxd_check *check;
    const gfxd_note *note;
    gfxd_text kernel;
    size_t faults;
} inspection;

static uint64_t offset_of(const inspection *in, gfxd_text value) {
    return in->note->offset + (uint64_t)(value.data - in->note->data.data);
}

/* Finds the values of those keys in one pass. Each is empty if it is not there. */
static void gather(gfxd_text map, const known_key *keys, size_t count, gfxd_text *values) {
    memset(values, 0, count * sizeof *values);
    for (gfxd_text pairs = gfxd_packed_inside(map, GFXD_MSGPACK_MAP); pairs.size;) {
        const gfxd_text key = gfxd_packed_string(gfxd_packed_next(&pairs)), value = gfxd_packed_next(&pairs);
        for (size_t i = 0; i < count; i++)
            if (gfxd_text_equal(keys[i].key, key))
                values[i] = value;
    }
}

/* `number` tells an argument from the others, from 1; it is 0 for any other map. A wrong value is emptied. */
static void judge(inspection *in, gfxd_text map, size_t number, const known_key *keys, size_t count,
                  gfxd_text *values) {
    static const gfxd_msgpack_type types[] = {
        [COUNT] = GFXD_MSGPACK_UNSIGNED, [TEXT] = GFXD_MSGPACK_STRING, [LIST] = GFXD_MSGPACK_ARRAY};
    static const char *const words[] = {[COUNT] = "a count", [TEXT] = "text", [LIST] = "a list"};
    const bool is_map = gfxd_packed_item(map).type == GFXD_MSGPACK_MAP;
    for (size_t i = 0; i < (is_map ? count : 1); i++) {
        if (values[i].size ? gfxd_packed_item(values[i]).type == types[keys[i].type] : keys[i].is_optional)
            continue;
        char owner[64] = "the metadata";
        if (number)
            (void)snprintf(owner, sizeof owner, "the metadata of argument %zu", number - 1);
        if (!is_map)
            gfxd_find(in->check, GFXD_RULE_METADATA_MALFORMED, in->kernel, offset_of(in, map),
                      "%s is not a map", owner);
        else if (!values[i].size)
            gfxd_find(in->check, GFXD_RULE_METADATA_MISSING, in->kernel, offset_of(in, map), "%s lacks %s",
                      owner, keys[i].key.data);
        else
            gfxd_find(in->check, GFXD_RULE_METADATA_MALFORMED, in->kernel, offset_of(in, values[i]),
                      "in %s, %s is not %s", owner, keys[i].key.data, words[keys[i].type]);
        values[i].size = 0;
        in->faults++;
    }
}

static void judge_count(const inspection *in, const gfxd_text *values, size_t key, bool is_valid,
                        const char *valid) {
    if (values[key].size && !is_valid)
        gfxd_find(in->check, GFXD_RULE_METADATA_MALFORMED, in->kernel, offset_of(in, values[key]),
                  "in the metadata, %s is %" PRIu64 " and not %s", kernel_keys[key].key.data,
                  gfxd_packed_number(values[key]), valid);
}

/* A segment that is too small is one fault, however many arguments it cuts off. */
static void inspect_arguments(inspection *in, gfxd_text list, uint64_t segment_size) {
    struct {
        size_t count, index;
        uint64_t offset, size, place;
    } outside = {0};
    size_t number = 1;
    for (gfxd_text left = gfxd_packed_inside(list, GFXD_MSGPACK_ARRAY); left.size; number++) {
        const gfxd_text map = gfxd_packed_next(&left);
        gfxd_text values[GFXD_COUNT(argument_keys)];
        gather(map, argument_keys, GFXD_COUNT(values), values);
        judge(in, map, number, argument_keys, GFXD_COUNT(values), values);
        const uint64_t offset = gfxd_packed_number(values[OFFSET]), size = gfxd_packed_number(values[SIZE]);
        if (!values[OFFSET].size || !values[SIZE].size ||
            (offset <= segment_size && size <= segment_size - offset) || outside.count++)
            continue;
        outside.index = number - 1;
        outside.offset = offset;
        outside.size = size;
        outside.place = offset_of(in, map);
    }
    char more[64] = "";
    if (outside.count > 1)
        (void)snprintf(more, sizeof more, "; so do %zu more", outside.count - 1);
    if (outside.count)
        gfxd_find(in->check, GFXD_RULE_ARGUMENT_RANGE, in->kernel, outside.place,
                  "argument %zu has %" PRIu64 " bytes at offset %" PRIu64
                  ", and ends past a kernarg segment of %" PRIu64 "%s",
                  outside.index, outside.size, outside.offset, segment_size, more);
}

static void inspect_kernel(inspection *in, gfxd_text map) {
    gfxd_text values[GFXD_COUNT(kernel_keys)];
    gather(map, kernel_keys, GFXD_COUNT(values), values);
    in->kernel = gfxd_text_copy(gfxd_packed_string(values[NAME]), &in->check->elf->arena, &(gfxd_error){0});
    if (in->kernel.size && !in->check->is_wanted(in->check->context, in->kernel)) {
        in->faults++; /* whatever the loader has met may be this one's */
        return;
    }
    judge(in, map, 0, kernel_keys, GFXD_COUNT(values), values);
    const uint64_t wave_size = gfxd_packed_number(values[WAVE_SIZE]),
                   alignment = gfxd_packed_number(values[KERNARG_ALIGN]);
    judge_count(in, values, WAVE_SIZE, wave_size == 32 || wave_size == 64, "32 or 64");
    judge_count(in, values, KERNARG_ALIGN, alignment && !(alignment & (alignment - 1)), "a power of two");
    judge_count(in, values, MAX_BLOCK_SIZE, gfxd_packed_number(values[MAX_BLOCK_SIZE]) - 1 < 1024,
                "from 1 to 1024");
    inspect_arguments(in, values[ARGS], gfxd_packed_number(values[KERNARG_SIZE]));
}

/* Returns whether its kernels could be read. */
static bool inspect_note(inspection *in) {
    gfxd_error damage = {0};
    in->kernel = gfxd_text_of("");
    if (!gfxd_msgpack_check(gfxd_note_reader(in->note, &damage))) {
        gfxd_find(in->check, GFXD_RULE_METADATA_MALFORMED, in->kernel, damage.offset, "%s", damage.what);
        in->faults++;
        return false;
    }
    gfxd_text values[GFXD_COUNT(top_keys)];
    gather(in->note->data, top_keys, GFXD_COUNT(values), values);
    if (values[KERNELS].size && !values[TARGET].size && in->check->image->version >= 4)
        gfxd_find(in->check, GFXD_RULE_METADATA_NO_TARGET, in->kernel, in->note->offset,
                  "the metadata lacks amdhsa.target, which code objects have from v4 on");
    judge(in, in->note->data, 0, top_keys, GFXD_COUNT(values), values);
    for (gfxd_text left = gfxd_packed_inside(values[KERNELS], GFXD_MSGPACK_ARRAY); left.size;)
        inspect_kernel(in, gfxd_packed_next(&left));
    return values[KERNELS].size;
}

bool gfxd_check_metadata(const gfxd_check *check, gfxd_kernel_list kernels, const gfxd_error *damage) {
    const bool is_modern = gfxd_elf_is_modern(&check->elf->header);
    const gfxd_notes notes = is_modern ? gfxd_elf_notes(check->elf, &(gfxd_error){0}) : (gfxd_notes){0};
    inspection in = {check};
    size_t count = 0, readable = 0;
    for (in.note = notes.items; in.note < notes.items + notes.count; in.note++) {
        count += gfxd_is_metadata_note(in.note);
        readable += gfxd_is_metadata_note(in.note) && inspect_note(&in);
    }
    if (gfxd_failed(damage) && !in.faults)
        gfxd_find(check, GFXD_RULE_METADATA_MALFORMED, gfxd_text_of(""), damage->offset, "%s", damage->what);
    else if (is_modern && !count && kernels.count)
        gfxd_find(check, GFXD_RULE_METADATA_MISSING, gfxd_text_of(""), check->image->range.offset,
                  "the code object has kernels, but no metadata note");
    return count && readable == count && !gfxd_failed(damage);
}

void gfxd_check_against_metadata(const gfxd_check *check, const gfxd_kernel *kernel) {
    const uint64_t offset = gfxd_descriptor_offset(check, kernel);
    if (!kernel->descriptor_symbol)
        gfxd_find(check, GFXD_RULE_METADATA_MISSING, kernel->name, offset,
                  "the metadata names it, but its descriptor's symbol is not there");
    else if (!kernel->metadata.size)
        gfxd_find(check, GFXD_RULE_METADATA_MISSING, kernel->name, offset,
                  "it has a descriptor, but the metadata does not name it");
    if (!kernel->descriptor)
        return;
    const gfxd_reservation r = gfxd_descriptor_reservation(kernel->descriptor);
    const struct {
        const char *key;
        gfxd_kernel_property property;
        uint64_t reserved;
        bool may_be_less;
    } pairs[] = {
        {".group_segment_fixed_size", GFXD_KERNEL_LDS_BYTES, r.lds_bytes},
        {".private_segment_fixed_size", GFXD_KERNEL_SCRATCH_BYTES, r.scratch_bytes},
        {".kernarg_segment_size", GFXD_KERNEL_KERNARG_BYTES, r.kernarg_bytes},
        {".wavefront_size", GFXD_KERNEL_WAVE_SIZE, r.wave_size},
        {".uses_dynamic_stack", GFXD_KERNEL_DYNAMIC_STACK, r.dynamic_stack},
        {".vgpr_count", GFXD_KERNEL_VGPRS, r.vgprs, true},
        {".sgpr_count", GFXD_KERNEL_SGPRS, r.sgprs, true},
    };
    for (size_t i = 0; i < GFXD_COUNT(pairs); i++) {
        const uint64_t stated = kernel->value[pairs[i].property], reserved = pairs[i].reserved;
        if (reserved != GFXD_UNKNOWN && stated != reserved && (stated > reserved || !pairs[i].may_be_less))
            gfxd_find(check, GFXD_RULE_METADATA_MISMATCH, kernel->name, offset,
                      "%s is %" PRIu64 " in the metadata, and the descriptor has %" PRIu64, pairs[i].key,
                      stated, reserved);
    }
}
