#include "kernel/note.h"

#include "base/msgpack.h"
#include "base/text.h"
#include "kernel/metadata.h"

typedef enum { OPAQUE, PACKED, TEXT, BYTES, RECORD, PAIRS } form;

enum { MOST_FIELDS = 6 };

typedef struct {
    const char *owner;
    uint32_t type;
    const char *name;
    form form;
    /* A record has these numbers. One marked as a length is that of a text, and the texts come last. */
    struct {
        const char *key;
        uint8_t width;
        bool is_length;
    } fields[MOST_FIELDS];
} note_type;

static const note_type types[] = {
    {"AMDGPU", GFXD_NT_AMDGPU_METADATA, "NT_AMDGPU_METADATA", PACKED},
    {"AMDGPU", 33, "NT_AMDGPU_KFD_CORE_STATE", OPAQUE},
    {"AMD", 1, "NT_AMD_HSA_CODE_OBJECT_VERSION", RECORD, {{"major", 4}, {"minor", 4}}},
    {"AMD",
     2,
     "NT_AMD_HSA_HSAIL",
     RECORD,
     {{"major", 4}, {"minor", 4}, {"profile", 1}, {"machine_model", 1}, {"default_float_round", 1}}},
    {"AMD",
     3,
     "NT_AMD_HSA_ISA_VERSION",
     RECORD,
     {{"vendor", 2, true}, {"architecture", 2, true}, {"major", 4}, {"minor", 4}, {"stepping", 4}}},
    {"AMD",
     4,
     "NT_AMD_HSA_PRODUCER",
     RECORD,
     {{"name", 2, true}, {"reserved", 2}, {"major", 4}, {"minor", 4}}},
    {"AMD", 5, "NT_AMD_HSA_PRODUCER_OPTIONS", RECORD, {{"options", 2, true}}},
    {"AMD", 6, "NT_AMD_HSA_EXTENSION", OPAQUE},
    {"AMD", 10, "NT_AMD_HSA_METADATA", TEXT},
    {"AMD", 11, "NT_AMD_HSA_ISA_NAME", TEXT},
    {"AMD", 12, "NT_AMD_PAL_METADATA", PAIRS},
    {"AMD", 101, "NT_AMD_HSA_HLDEBUG_DEBUG", OPAQUE},
    {"AMD", 102, "NT_AMD_HSA_HLDEBUG_TARGET", OPAQUE},
    {"GNU", 3, "NT_GNU_BUILD_ID", BYTES},
};

static const note_type *type_of(const gfxd_note *note) {
    for (const note_type *type = types; type < types + GFXD_COUNT(types); type++)
        if (type->type == note->type && gfxd_text_is(note->owner, type->owner))
            return type;
    return NULL;
}

const char *gfxd_note_type_name(const gfxd_note *note) {
    const note_type *type = type_of(note);
    return type ? type->name : NULL;
}

static char *put_bytes(char *at, gfxd_msgpack_type type, gfxd_text bytes) {
    return mempcpy(gfxd_msgpack_put(at, type, (uint32_t)bytes.size), bytes.data, bytes.size);
}

static char *put_text(char *at, gfxd_text text) {
    while (text.size && !text.data[text.size - 1])
        text.size--;
    return put_bytes(at, GFXD_MSGPACK_STRING, text);
}

static char *put_record(char *at, const note_type *type, gfxd_reader *r) {
    uint32_t numbers[MOST_FIELDS], count = 0;
    for (; count < MOST_FIELDS && type->fields[count].key; count++)
        numbers[count] = (uint32_t)gfxd_read_le(r, type->fields[count].width);
    at = gfxd_msgpack_put(at, GFXD_MSGPACK_MAP, count);
    for (uint32_t i = 0; i < count; i++) {
        at = put_text(at, gfxd_text_of(type->fields[i].key));
        /* A length counts the final NUL, which some producers leave out of the note. */
        if (type->fields[i].is_length)
            at = put_text(at, gfxd_read_text(r, numbers[i] - (numbers[i] == gfxd_reader_left(r) + 1)));
        else
            at = gfxd_msgpack_put(at, GFXD_MSGPACK_UNSIGNED, numbers[i]);
    }
    return at;
}

static char *put_pairs(char *at, gfxd_reader *r) {
    const uint32_t pairs = (uint32_t)((gfxd_reader_left(r) + 7) / 8);
    at = gfxd_msgpack_put(at, GFXD_MSGPACK_MAP, pairs);
    for (uint32_t i = 0; i < 2 * pairs; i++)
        at = gfxd_msgpack_put(at, GFXD_MSGPACK_UNSIGNED, (uint32_t)gfxd_read_le(r, 4));
    return at;
}

static gfxd_text pack(const note_type *type, gfxd_reader *r, gfxd_arena *arena) {
    enum { ROOM_FOR_KEYS = MOST_FIELDS * 64 };
    char *start = gfxd_arena_alloc(arena, 2 * (uint64_t)r->size + ROOM_FOR_KEYS, 1, r->err), *end = NULL;
    if (!start)
        return (gfxd_text){"", 0};
    if (type->form == RECORD)
        end = put_record(start, type, r);
    else if (type->form == PAIRS)
        end = put_pairs(start, r);
    else if (type->form == TEXT)
        end = put_text(start, gfxd_read_text(r, r->size));
    else
        end = put_bytes(start, GFXD_MSGPACK_BINARY, gfxd_read_text(r, r->size));
    return (gfxd_text){start, (size_t)(end - start)};
}

gfxd_text gfxd_note_value(const gfxd_note *note, gfxd_arena *arena, gfxd_error *err) {
    const note_type *type = type_of(note);
    if (!type || type->form == OPAQUE)
        return (gfxd_text){"", 0};
    gfxd_error cause = {0};
    gfxd_reader r = gfxd_note_reader(note, &cause);
    const gfxd_text value = type->form == PACKED ? note->data : pack(type, &r, arena);
    if (type->form == PACKED)
        gfxd_msgpack_check(r);
    if (!gfxd_failed(&cause))
        return value;
    gfxd_fail(err, cause.offset, "%s: %s", type->name, cause.what);
    return (gfxd_text){"", 0};
}
