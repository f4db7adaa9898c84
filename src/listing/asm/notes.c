#include "listing/asm/notes.h"

#include "base/msgpack.h"
#include "base/text.h"
#include "kernel/metadata.h"
#include "kernel/schema.h"
#include "listing/asm/data.h"
#include "listing/asm/names.h"
#include "record/yaml.h"

#include <ctype.h>
#include <inttypes.h>

/* YAML has escapes for control characters, but none for bytes that are not UTF-8. */
static bool has_only_text(gfxd_reader r) {
    while (gfxd_reader_left(&r)) {
        const gfxd_msgpack item = gfxd_msgpack_read(&r);
        const gfxd_text text = gfxd_msgpack_text(item);
        uint8_t bits = 0;
        for (size_t i = 0; i < text.size; i++)
            bits |= (uint8_t)text.data[i];
        if (item.type == GFXD_MSGPACK_BINARY || item.type == GFXD_MSGPACK_EXTENSION ||
            (bits >= 0x80 && !gfxd_asm_is_printable(text)))
            return false;
    }
    return true;
}

static bool assembler_takes(const gfxd_note *note) {
    gfxd_error refusal = {0};
    const gfxd_reader r = gfxd_note_reader(note, &refusal);
    return gfxd_is_metadata_note(note) && gfxd_msgpack_check(r) && has_only_text(r) && gfxd_check_schema(r);
}

/* In octal, since a hexadecimal escape would take in the digits after it. */
static void write_owner(gfxd_out *out, gfxd_text owner) {
    gfxd_out_string(out, "\t.asciz \"");
    for (size_t i = 0; i < owner.size; i++)
        if (isalnum((unsigned char)owner.data[i]))
            gfxd_out_char(out, owner.data[i]);
        else
            gfxd_out_format(out, "\\%03o", (unsigned)(uint8_t)owner.data[i]);
    gfxd_out_string(out, "\"\n");
}

static void write_raw_note(const gfxd_asm *source, const gfxd_note *note) {
    gfxd_out *out = source->out;
    gfxd_out_format(out, "\n\t.section .note,\"a\",@note\n\t.p2align 2\n\t.long %zu, %zu, %" PRIu32 "\n",
                    note->owner.size + 1, note->data.size, note->type);
    write_owner(out, note->owner);
    gfxd_out_string(out, "\t.p2align 2\n");
    gfxd_asm_write_bytes(out, gfxd_note_reader(note, source->err));
    gfxd_out_string(out, "\t.p2align 2\n");
}

void gfxd_asm_write_notes(gfxd_asm *source) {
    const gfxd_notes notes = gfxd_elf_notes(source->elf, source->err);
    for (const gfxd_note *note = notes.items; note && note < notes.items + notes.count; note++) {
        if (gfxd_text_is(note->owner, "GNU")) /* a build id, which is the linker's to make */
            continue;
        source->notes.all++;
        if (!assembler_takes(note)) {
            source->notes.raw++;
            write_raw_note(source, note);
            continue;
        }
        gfxd_out_string(source->out, "\n\t.amdgpu_metadata\n---\n");
        gfxd_write_llvm_yaml(source->out, note->data);
        gfxd_out_string(source->out, "...\n\t.end_amdgpu_metadata\n");
    }
}
