/* The names and the values of the notes in a code object. */
#ifndef GFXD_KERNEL_NOTE_H
#define GFXD_KERNEL_NOTE_H

#include "elf/elf.h"

/* As in "NT_AMDGPU_METADATA", or NULL if we do not know the type. */
const char *gfxd_note_type_name(const gfxd_note *note);

/* The value as checked MessagePack, whatever form it has in the file, so that one writer serves all. It is
 * empty if the note is opaque to us, and empty with an error if the note is malformed. */
gfxd_text gfxd_note_value(const gfxd_note *note, gfxd_arena *arena, gfxd_error *err);

#endif
