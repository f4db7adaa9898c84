/* The notes that -n decodes. */
#ifndef GFXD_COMPAT_READELF_NOTES_H
#define GFXD_COMPAT_READELF_NOTES_H

#include "compat/readelf/note_text.h"

/* Each ends the note's first line with its type, and writes its value. */
void readelf_amd_note(readelf_file *f, const gfxd_note *note);
void readelf_host_note(readelf_file *f, const gfxd_note *note, gfxd_text owner);

void readelf_properties(readelf_file *f, const gfxd_note *note);

#endif
