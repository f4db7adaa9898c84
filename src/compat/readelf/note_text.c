#include "compat/readelf/note_text.h"

#include "base/number.h"

#include <inttypes.h>

void readelf_note_bytes(const readelf_file *f, const gfxd_note *note) {
    if (!note->data.size)
        return;
    gfxd_out_string(f->out, "   description data:");
    for (size_t i = 0; i < note->data.size; i++) {
        gfxd_out_char(f->out, ' ');
        gfxd_out_hex(f->out, (uint8_t)note->data.data[i], 2);
    }
    gfxd_out_char(f->out, '\n');
}

void readelf_unknown_type(const readelf_file *f, const gfxd_note *note) {
    gfxd_out_format(f->out, "Unknown note type: (0x%08" PRIx32 ")\n", note->type);
}

void readelf_malformed_note(readelf_file *f, const gfxd_note *note, const char *fault) {
    enum { MOST_BYTES = 32 };
    char bytes[3 * MOST_BYTES + GFXD_NUMBER_MAX], *at = bytes;
    for (size_t i = 0; i < note->data.size && i < MOST_BYTES; i++)
        at = gfxd_put_hex(stpcpy(at, " "), (uint8_t)note->data.data[i], 2);
    stpcpy(at, note->data.size > MOST_BYTES ? " ..." : "");
    readelf_warn(f, note->offset - f->elf.range.offset, "a note of type %" PRIu32 " %s; it has %zu bytes:%s",
                 note->type, fault, note->data.size, bytes);
}
