/* The names and the values of the notes in a code object. */
#ifndef GFXD_KERNEL_NOTE_H
#define GFXD_KERNEL_NOTE_H

#include "elf/elf.h"

/* Which kind of metadata a note holds. */
typedef enum {
    GFXD_NOTE_OTHER,
    GFXD_NOTE_METADATA,     /* of code objects v3 and later, or of a PAL pipeline */
    GFXD_NOTE_OLD_METADATA, /* of code objects v2, in any of its forms */
    GFXD_NOTE_PAL_PAIRS,
} gfxd_note_role;

bool gfxd_is_metadata_note(const gfxd_note *note);
gfxd_reader gfxd_note_reader(const gfxd_note *note, gfxd_error *err);

gfxd_note_role gfxd_note_role_of(const gfxd_note *note);
/* As in "NT_AMDGPU_METADATA", or NULL if we do not know the type. */
const char *gfxd_note_type_name(const gfxd_note *note);

/* The value as checked MessagePack, whatever form it has in the file, so that one writer serves all. It is
 * empty if the note is opaque to us, and empty with an error if the note is malformed. */
gfxd_text gfxd_note_value(const gfxd_note *note, gfxd_arena *arena, gfxd_error *err);

#endif
