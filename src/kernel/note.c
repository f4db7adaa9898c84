#include "kernel/note.h"

#include "base/text.h"
#include "kernel/old_formats.h"

typedef enum { OPAQUE, PACKED, TEXT, BYTES, RECORD, PAIRS, YAML, LOOSE_YAML, KEY_STREAM } form;
enum { AMD = 1, AMDGPU = 2, GNU = 4 }; /* owners; PAL has written the same notes under the first two */

/* A record has these numbers. One marked as a length is that of a text, and the texts come last. A width of
 * 0 takes all the bytes that are left. */
typedef struct {
    const char *key;
    uint8_t width;
    bool is_length;
} record_field;

enum { MOST_FIELDS = 8 };

static const record_field version[MOST_FIELDS] = {{"major", 4}, {"minor", 4}};
static const record_field minor_version[MOST_FIELDS] = {{"minor", 4}};
static const record_field hsail[MOST_FIELDS] = {
    {"major", 4}, {"minor", 4}, {"profile", 1}, {"machine_model", 1}, {"default_float_round", 1}};
static const record_field isa[MOST_FIELDS] = {
    {"vendor", 2, true}, {"architecture", 2, true}, {"major", 4}, {"minor", 4}, {"stepping", 4}};
static const record_field producer[MOST_FIELDS] = {
    {"name", 2, true}, {"reserved", 2}, {"major", 4}, {"minor", 4}};
static const record_field options[MOST_FIELDS] = {{"options", 2, true}};
static const record_field core_state[MOST_FIELDS] = {
    {"kfd_major", 4},       {"kfd_minor", 4},   {"runtime_info_size", 8}, {"gpu_count", 4},
    {"gpu_record_size", 4}, {"queue_count", 4}, {"queue_record_size", 4}, {"records", 0}};

typedef struct {
    unsigned owners;
    uint32_t type;
    const char *name;
    form form;
    gfxd_note_role role;
    const record_field *fields;
    size_t size; /* that tells it from the next row; 0 for any */
} note_type;

static const note_type types[] = {
    {AMDGPU, GFXD_NT_AMDGPU_METADATA, "NT_AMDGPU_METADATA", PACKED, GFXD_NOTE_METADATA},
    {AMDGPU, 33, "NT_AMDGPU_KFD_CORE_STATE", RECORD, .fields = core_state},
    {AMD, GFXD_NT_CODE_OBJECT_VERSION, "NT_AMD_HSA_CODE_OBJECT_VERSION", RECORD, .fields = version},
    {AMD, GFXD_NT_HSAIL, "NT_AMD_HSA_HSAIL", RECORD, .fields = hsail},
    {AMD | AMDGPU, GFXD_NT_ISA_VERSION, "NT_AMD_HSA_ISA_VERSION", RECORD, .fields = isa},
    {AMD, 4, "NT_AMD_HSA_PRODUCER", OPAQUE, .size = 8}, /* the OpenCL driver writes an address there */
    {AMD, 4, "NT_AMD_HSA_PRODUCER", RECORD, .fields = producer},
    {AMD, 5, "NT_AMD_HSA_PRODUCER_OPTIONS", RECORD, .fields = options},
    {AMD, 6, "NT_AMD_HSA_EXTENSION", OPAQUE},
    {AMD, GFXD_NT_KEY_STREAM, "NT_AMD_HSA_RUNTIME_METADATA_V1", KEY_STREAM, GFXD_NOTE_OLD_METADATA},
    {AMD | AMDGPU, 8, "NT_AMD_PAL_ABI_MINOR_VERSION", RECORD, .fields = minor_version, .size = 4},
    {AMD, 8, "NT_AMD_HSA_RUNTIME_METADATA", LOOSE_YAML, GFXD_NOTE_OLD_METADATA},
    {AMD, GFXD_NT_YAML_METADATA, "NT_AMD_HSA_METADATA", YAML, GFXD_NOTE_OLD_METADATA},
    {AMD, GFXD_NT_ISA_NAME, "NT_AMD_HSA_ISA_NAME", TEXT},
    {AMD | AMDGPU, GFXD_NT_PAL_PAIRS, "NT_AMD_PAL_METADATA", PAIRS, GFXD_NOTE_PAL_PAIRS},
    {AMDGPU, 13, "NT_AMD_PAL_MSGPACK_METADATA", PACKED, GFXD_NOTE_METADATA},
    {AMD, 101, "NT_AMD_HSA_HLDEBUG_DEBUG", OPAQUE},
    {AMD, 102, "NT_AMD_HSA_HLDEBUG_TARGET", OPAQUE},
    {GNU, 3, "NT_GNU_BUILD_ID", BYTES},
};

static const note_type *type_of(const gfxd_note *note) {
    const unsigned owner = gfxd_text_is(note->owner, "AMDGPU") ? AMDGPU
                           : gfxd_text_is(note->owner, "AMD")  ? AMD
                           : gfxd_text_is(note->owner, "GNU")  ? GNU
                                                               : 0;
    for (const note_type *type = types; type < types + GFXD_COUNT(types); type++)
        if (type->type == note->type && (type->owners & owner) &&
            (!type->size || type->size == note->data.size))
            return type;
    return NULL;
}

bool gfxd_is_metadata_note(const gfxd_note *note) {
    return note->type == GFXD_NT_AMDGPU_METADATA && gfxd_text_is(note->owner, "AMDGPU");
}

gfxd_reader gfxd_note_reader(const gfxd_note *note, gfxd_error *err) {
    return gfxd_text_reader(note->data, note->offset, err);
}

gfxd_note_role gfxd_note_role_of(const gfxd_note *note) {
    const note_type *type = type_of(note);
    return type ? type->role : GFXD_NOTE_OTHER;
}

const char *gfxd_note_type_name(const gfxd_note *note) {
    const note_type *type = type_of(note);
    return type ? type->name : NULL;
}

static void pack_string(gfxd_packer *p, gfxd_text text) {
    while (text.size && !text.data[text.size - 1])
        text.size--;
    gfxd_pack_text(p, text);
}

static void pack_text(gfxd_packer *p, gfxd_reader *r) {
    pack_string(p, gfxd_read_text(r, r->size));
}

static void pack_bytes(gfxd_packer *p, gfxd_reader *r) {
    const gfxd_text bytes = gfxd_read_text(r, gfxd_reader_left(r));
    gfxd_pack(p, (gfxd_msgpack){GFXD_MSGPACK_BINARY, bytes.size, bytes.data});
}

static void pack_record(gfxd_packer *p, gfxd_reader *r, const record_field *fields) {
    uint64_t numbers[MOST_FIELDS], count = 0;
    for (; count < MOST_FIELDS && fields[count].key; count++)
        numbers[count] = gfxd_read_le(r, fields[count].width);
    gfxd_pack(p, (gfxd_msgpack){GFXD_MSGPACK_MAP, count});
    for (size_t i = 0; i < count; i++) {
        gfxd_pack_text(p, gfxd_text_of(fields[i].key));
        /* A length counts the final NUL, which some producers leave out of the note. */
        if (fields[i].is_length)
            pack_string(p, gfxd_read_text(r, numbers[i] - (numbers[i] == gfxd_reader_left(r) + 1)));
        else if (fields[i].width)
            gfxd_pack_number(p, numbers[i]);
        else
            pack_bytes(p, r);
    }
}

static void pack_pairs(gfxd_packer *p, gfxd_reader *r) {
    const size_t pairs = (gfxd_reader_left(r) + 7) / 8;
    gfxd_pack(p, (gfxd_msgpack){GFXD_MSGPACK_MAP, pairs});
    for (size_t i = 0; i < 2 * pairs; i++)
        gfxd_pack_number(p, gfxd_read_le(r, 4));
}

gfxd_text gfxd_note_value(const gfxd_note *note, gfxd_arena *arena, gfxd_error *err) {
    static void (*const packers[])(gfxd_packer *, gfxd_reader *) = {
        [TEXT] = pack_text,
        [BYTES] = pack_bytes,
        [PAIRS] = pack_pairs,
        [YAML] = gfxd_pack_yaml,
        [LOOSE_YAML] = gfxd_pack_loose_yaml,
        [KEY_STREAM] = gfxd_pack_key_stream,
    };
    const note_type *type = type_of(note);
    if (!type || type->form == OPAQUE)
        return (gfxd_text){"", 0};
    gfxd_error cause = {0};
    gfxd_reader r = gfxd_note_reader(note, &cause);
    gfxd_packer p = {arena, &cause};
    if (type->form == PACKED)
        gfxd_msgpack_check(r);
    else if (type->form == RECORD)
        pack_record(&p, &r, type->fields);
    else
        packers[type->form](&p, &r);
    if (!gfxd_failed(&cause))
        return type->form == PACKED ? note->data : gfxd_packer_result(&p);
    gfxd_fail(err, cause.offset, "%s: %s", type->name, cause.what);
    return (gfxd_text){"", 0};
}
