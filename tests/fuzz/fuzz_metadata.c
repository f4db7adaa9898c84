/* A note's type, a byte that is odd for PAL, the note's data, and a byte that chooses a command. The data is
 * read as MessagePack whatever the type, and then as the one note of a code object. */
#include "base/packed.h"
#include "commands.h"
#include "kernel/metadata.h"
#include "kernel/note.h"
#include "kernel/schema.h"
#include "object.h"
#include "record/yaml.h"

#include <stdlib.h>
#include <yaml.h>

/* The quick ways to read and to skip agree with the plain one. Returns the number of items in the value. */
static uint64_t check_items(gfxd_text data) {
    gfxd_error errors[3] = {{0}};
    gfxd_reader plain = gfxd_text_reader(data, 0, &errors[0]), quick = gfxd_text_reader(data, 0, &errors[1]),
                skipping = gfxd_text_reader(data, 0, &errors[2]);
    uint64_t count = 0;
    for (uint64_t left = 1; left && !gfxd_failed(plain.err); left--, count++) {
        const gfxd_msgpack a = gfxd_msgpack_read_any(&plain), b = gfxd_msgpack_read(&quick);
        EXPECT(a.type == b.type && a.number == b.number && a.bytes == b.bytes && plain.pos == quick.pos);
        EXPECT(lies_in(gfxd_msgpack_text(a), data.data, data.size));
        left += gfxd_msgpack_children(a);
    }
    const bool is_whole = gfxd_msgpack_skip(&skipping, 1);
    EXPECT(is_whole == !gfxd_failed(plain.err) && is_whole == !gfxd_failed(skipping.err));
    EXPECT(!is_whole || skipping.pos == plain.pos);
    EXPECT(is_whole || !gfxd_msgpack_check(gfxd_text_reader(data, 0, &errors[2])));
    return count;
}

static bool refuse(void *context, const char *data, size_t size) {
    (void)context, (void)data, (void)size;
    return false;
}

/* libyaml reads our YAML as just as many items. */
static void check_yaml(gfxd_text value) {
    static char buffer[1 << 20];
    gfxd_out out = gfxd_out_make(buffer, sizeof buffer, refuse, NULL);
    gfxd_write_yaml(&out, value, false);
    yaml_parser_t parser;
    EXPECT(!out.failed && yaml_parser_initialize(&parser));
    yaml_parser_set_input_string(&parser, (const unsigned char *)buffer, (size_t)(out.pos - buffer));
    uint64_t count = 0;
    for (yaml_event_type_t type = YAML_NO_EVENT; type != YAML_STREAM_END_EVENT;) {
        yaml_event_t event;
        EXPECT(yaml_parser_parse(&parser, &event));
        type = event.type;
        count += type == YAML_SCALAR_EVENT || type == YAML_SEQUENCE_START_EVENT ||
                 type == YAML_MAPPING_START_EVENT;
        yaml_event_delete(&event);
    }
    yaml_parser_delete(&parser);
    EXPECT(count == check_items(value));
}

static bool has_odd_size(void *context, gfxd_text name) {
    (void)context;
    EXPECT(has_terminator(name));
    return name.size % 2;
}

static void check_note(const gfxd_note *note) {
    gfxd_error err = {0};
    gfxd_arena arena = {0};
    const gfxd_text value = gfxd_note_value(note, &arena, &err);
    if (value.size)
        check_yaml(value);
    if (value.size && gfxd_is_metadata_note(note)) {
        EXPECT(gfxd_check_schema(gfxd_note_reader(note, &err)) == !gfxd_failed(&err));
        const gfxd_text chosen = gfxd_metadata_select(note, has_odd_size, NULL, &arena, &err);
        EXPECT(!chosen.size || gfxd_msgpack_check(gfxd_text_reader(chosen, 0, &err)));
    }
    gfxd_arena_free(&arena);
}

static uint8_t *put(uint8_t *at, uint64_t value, size_t width) {
    for (; width; width--, value >>= 8)
        *at++ = (uint8_t)value;
    return at;
}

enum {
    HEADER_SIZE = 64,
    SECTION_SIZE = 64,
    NOTE_AT = HEADER_SIZE + 2 * SECTION_SIZE,
    LONGEST_NOTE_HEAD = 20
};

/* Into zeros. Returns the size of the file. */
static size_t make_object(uint8_t *file, const gfxd_note *note, bool is_pal) {
    enum { GFX900 = 0x2c, ABI_OF_VERSION_5 = 3 };
    uint8_t *at = put(put(put(file + NOTE_AT, note->owner.size + 1, 4), note->data.size, 4), note->type, 4);
    memcpy(at, note->owner.data, note->owner.size);
    at = mempcpy(at + (note->owner.size + 4) / 4 * 4, note->data.data, note->data.size);
    const size_t size = ((size_t)(at - file) + 3) / 4 * 4;

    at = put(mempcpy(file, GFXD_ELF_MAGIC "\2\1\1", 7), is_pal ? GFXD_OSABI_PAL : GFXD_OSABI_HSA, 1);
    at = put(at, !is_pal && gfxd_is_metadata_note(note) ? ABI_OF_VERSION_5 : 0, 8);
    at = put(put(put(at, GFXD_ET_REL, 2), GFXD_EM_AMDGPU, 2), 1, 4);
    at = put(put(put(at + 16, HEADER_SIZE, 8), GFX900, 4), HEADER_SIZE, 2);
    put(put(at + 4, SECTION_SIZE, 2), 2, 2);
    at = put(file + HEADER_SIZE + SECTION_SIZE + 4, GFXD_SHT_NOTE, 4);
    put(put(at + 16, NOTE_AT, 8), size - NOTE_AT, 8);
    return size;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (size < 3)
        return -1;
    const char *owner = data[0] >= GFXD_NT_AMDGPU_METADATA ? "AMDGPU" : "AMD";
    gfxd_error err = {0};
    gfxd_arena arena = {0};
    char *alone = gfxd_arena_alloc(&arena, size - 3, 1, &err);
    uint8_t *file = calloc(1, NOTE_AT + LONGEST_NOTE_HEAD + size);
    EXPECT(alone && file);
    const gfxd_note note = {gfxd_text_of(owner), data[0], {memcpy(alone, data + 2, size - 3), size - 3}};
    check_items(note.data);
    check_note(&note);
    const size_t file_size = make_object(file, &note, data[1] % 2);
    check_object(file, file_size);
    check_command(data[size - 1], file, file_size);
    free(file);
    gfxd_arena_free(&arena);
    return 0;
}
