/* -n: finding the notes, and what all of them show. */
#include "compat/readelf/notes.h"

#include <inttypes.h>

static void write_note(readelf_file *f, const gfxd_note *note) {
    enum { OWNER_WIDTH = 20 };
    /* All that is stated but the final NUL, if there is one. */
    const size_t stated = note->owner_size;
    const gfxd_text owner = {note->owner.data, stated - (stated && !note->owner.data[stated - 1])};
    gfxd_out_string(f->out, "  ");
    readelf_text(f, owner);
    gfxd_out_repeat(f->out, ' ', owner.size < OWNER_WIDTH ? OWNER_WIDTH - owner.size : 0);
    gfxd_out_format(f->out, " 0x%08zx\t", note->data.size);
    if (gfxd_text_is(owner, "AMD") || gfxd_text_is(owner, "AMDGPU"))
        readelf_amd_note(f, note);
    else
        readelf_host_note(f, note, owner);
    readelf_keep_warning(f);
}

/* `section` stands for a segment if its name is NULL. */
static void write_group(readelf_file *f, const gfxd_section *section, bool is_first) {
    gfxd_out_string(f->out, is_first ? "Displaying notes found " : "\nDisplaying notes found ");
    if (section->name.data && !section->is_name_lost) {
        gfxd_out_string(f->out, "in: ");
        readelf_text(f, section->name);
    } else {
        gfxd_out_format(f->out, "at file offset 0x%08" PRIx64 " with length 0x%08" PRIx64 ":",
                        section->offset, section->size);
    }
    gfxd_out_string(f->out, "\n  Owner                Data size \tDescription\n");
    const gfxd_range range =
        gfxd_range_slice(f->elf.range, section->offset, section->size, "a group of notes", &f->err);
    if (readelf_keep_warning(f))
        return;
    gfxd_error damage = {0};
    const gfxd_notes notes = gfxd_elf_notes_in(&f->elf, range, section->alignment, &damage);
    for (size_t i = 0; i < notes.count; i++)
        write_note(f, &notes.items[i]);
    f->err = damage;
    readelf_keep_warning(f);
}

void readelf_notes(readelf_file *f) {
    const gfxd_elf *elf = &f->elf;
    const bool has_sections = elf->section_count && elf->header.type != GFXD_ET_CORE;
    size_t groups = 0;
    for (size_t i = 0; has_sections && i < elf->section_count; i++)
        if (elf->sections[i].type == GFXD_SHT_NOTE)
            write_group(f, &elf->sections[i], !groups++);
    for (size_t i = 0; !has_sections && i < elf->segment_count; i++) {
        const gfxd_segment *s = &elf->segments[i];
        if (s->type == GFXD_PT_NOTE)
            write_group(f,
                        &(gfxd_section){.offset = s->offset, .size = s->file_size, .alignment = s->alignment},
                        !groups++);
    }
}
