#include "render/notes.h"

#include "base/escape.h"
#include "query/notes.h"
#include "record/yaml.h"
#include "render/words.h"

#include <inttypes.h>

static void write_undecoded(gfxd_out *out, gfxd_text bytes) {
    enum { BYTES_A_LINE = 32, BYTES_A_GROUP = 4 };
    gfxd_out_string(out, bytes.size ? "bytes: |" : "bytes: \"\"");
    for (size_t i = 0; i < bytes.size; i++) {
        if (i % BYTES_A_GROUP == 0)
            gfxd_out_string(out, i % BYTES_A_LINE ? " " : "\n  ");
        gfxd_out_hex(out, (uint8_t)bytes.data[i], 2);
    }
    gfxd_out_char(out, '\n');
}

static void write_title(gfxd_out *out, const gfxd_note_row *row) {
    gfxd_out_format(out, ": %s (owner ", row->type_name ? row->type_name : "unknown note");
    gfxd_out_printable(out, row->owner);
    gfxd_out_format(out, ", type %" PRIu64 ", %" PRIu64 " bytes)", row->type, row->size);
}

static void write_document(gfxd_run *run, const void *note, gfxd_out *out) {
    const gfxd_note_row *row = note;
    const bool color = run->client->color;
    gfxd_out_string(out, color ? GFXD_BOLD "# " : "# ");
    gfxd_write_place(out, row->image);
    if (row->type != GFXD_UNKNOWN)
        write_title(out, row);
    else
        gfxd_out_format(out, ": %" PRIu64 " bytes that are no whole note", row->size);
    if (row->error) {
        gfxd_out_string(out, "\n# malformed ");
        gfxd_out_printable(out, gfxd_text_of(row->error));
    }
    gfxd_out_string(out, color ? GFXD_PLAIN "\n---\n" : "\n---\n");
    if (row->value.size)
        gfxd_write_yaml(out, row->value, color);
    else
        write_undecoded(out, row->bytes);
    gfxd_out_string(out, "...\n");
}

const gfxd_view gfxd_notes_text = {.row = write_document, .is_for_people = true};
