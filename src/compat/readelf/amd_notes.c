/* -n for the notes of code objects. */
#include "base/packed.h"
#include "compat/readelf/notes.h"
#include "compat/readelf/yaml.h"
#include "kernel/metadata.h"
#include "kernel/note.h"
#include "kernel/schema.h"

#include <inttypes.h>
#include <stdlib.h>

enum { MOST_LABELS = 5 };

/* The types of the owner "AMD" that LLVM decodes. A record has a label for each of its values. */
typedef struct {
    uint32_t type;
    const char *title;
    const char *labels[MOST_LABELS];
    size_t size; /* of a record, with its padding; 0 for any */
} amd_type;

static const amd_type types[] = {
    {GFXD_NT_CODE_OBJECT_VERSION, "AMD HSA Code Object Version", {"Major", "Minor"}, 8},
    {GFXD_NT_HSAIL,
     "AMD HSA HSAIL Properties",
     {"HSAIL Major", "HSAIL Minor", "Profile", "Machine Model", "Default Float Round"},
     12},
    {GFXD_NT_ISA_VERSION, "AMD HSA ISA Version", {"Vendor", "Architecture", "Major", "Minor", "Stepping"}},
    {GFXD_NT_YAML_METADATA, "AMD HSA Metadata"},
    {GFXD_NT_ISA_NAME, "AMD HSA ISA Name"},
    {GFXD_NT_PAL_PAIRS, "AMD PAL Metadata"},
};

static void write_lines(const readelf_file *f, gfxd_text text) {
    for (const char *end; (end = memchr(text.data, '\n', text.size));) {
        const size_t size = (size_t)(end - text.data);
        readelf_text(f, (gfxd_text){text.data, size});
        gfxd_out_char(f->out, '\n');
        text = (gfxd_text){end + 1, text.size - size - 1};
    }
    readelf_text(f, text);
}

/* The two names of an ISA note are never empty, and their lengths count a NUL each. */
static bool has_stated_size(const gfxd_note *note, const amd_type *type) {
    enum { ISA_NUMBERS_SIZE = 16 };
    if (type->type != GFXD_NT_ISA_VERSION)
        return !type->size || note->data.size == type->size;
    gfxd_reader r = gfxd_note_reader(note, &(gfxd_error){0});
    const uint64_t vendor = gfxd_read_le(&r, 2), architecture = gfxd_read_le(&r, 2);
    return vendor && architecture && ISA_NUMBERS_SIZE + vendor + architecture <= r.size;
}

static void write_record(const readelf_file *f, const amd_type *type, gfxd_text map) {
    gfxd_text pairs = gfxd_packed_inside(map, GFXD_MSGPACK_MAP);
    for (size_t i = 0; pairs.size; i++) {
        const gfxd_text key = gfxd_packed_next(&pairs);
        const gfxd_msgpack value = gfxd_packed_item(gfxd_packed_next(&pairs));
        if (type->type == GFXD_NT_PAL_PAIRS)
            gfxd_out_format(f->out, "[%" PRIu64 ": ", gfxd_packed_number(key));
        else
            gfxd_out_format(f->out, "%s%s: ", i ? ", " : "[", type->labels[i]);
        if (value.type == GFXD_MSGPACK_STRING)
            readelf_text(f, gfxd_msgpack_text(value));
        else
            gfxd_out_decimal(f->out, value.number);
        if (type->type == GFXD_NT_PAL_PAIRS || !pairs.size)
            gfxd_out_char(f->out, ']');
    }
}

static void write_value(readelf_file *f, const gfxd_note *note, const amd_type *type) {
    gfxd_text text = note->data;
    if (type->type == GFXD_NT_YAML_METADATA && text.size)
        text.size -= !text.data[text.size - 1] || text.data[text.size - 1] == '\n';
    if (type->type == GFXD_NT_YAML_METADATA || type->type == GFXD_NT_ISA_NAME) {
        write_lines(f, text);
        return;
    }
    const gfxd_text record = gfxd_note_value(note, &f->elf.arena, &(gfxd_error){0});
    if (record.size && has_stated_size(note, type)) {
        write_record(f, type, record);
    } else if (gfxd_arena_check(&f->elf.arena, &f->err)) {
        gfxd_out_format(f->out, "Invalid %s", type->title);
        readelf_malformed_note(f, note, "does not have the size that its fields take");
    }
}

static void write_metadata(readelf_file *f, const gfxd_note *note) {
    static const char hsa_prefix[] = "amdhsa.";
    gfxd_out_format(f->out, "%s (AMDGPU Metadata)\n", gfxd_note_type_name(note));
    const gfxd_reader r = gfxd_note_reader(note, &f->err);
    size_t size = 0;
    char *yaml = readelf_yaml(r, f->is_terminal, &size);
    if (!yaml) {
        readelf_note_bytes(f, note);
        return;
    }
    readelf_keep_warning(f);
    gfxd_out_string(f->out, "    AMDGPU Metadata:\n        ");
    if (memmem(r.data, r.size, hsa_prefix, strlen(hsa_prefix)) && !gfxd_check_schema(r))
        gfxd_out_string(f->out, "Invalid AMDGPU Metadata\n");
    gfxd_out_string(f->out, "---\n");
    gfxd_out_write(f->out, yaml, size);
    gfxd_out_string(f->out, "...\n\n");
    free(yaml);
}

void readelf_amd_note(readelf_file *f, const gfxd_note *note) {
    const amd_type *type = types;
    while (type < types + GFXD_COUNT(types) && type->type != note->type)
        type++;
    if (gfxd_is_metadata_note(note)) {
        write_metadata(f, note);
    } else if (type < types + GFXD_COUNT(types) && gfxd_text_is(note->owner, "AMD")) {
        gfxd_out_format(f->out, "%s (%s)\n    %s:\n        ", gfxd_note_type_name(note), type->title,
                        type->title);
        write_value(f, note, type);
        gfxd_out_char(f->out, '\n');
    } else {
        readelf_unknown_type(f, note);
        readelf_note_bytes(f, note);
    }
}
