/* The notes that -n decodes. */
#ifndef GFXD_COMPAT_READELF_NOTES_H
#define GFXD_COMPAT_READELF_NOTES_H

#include "compat/readelf/view.h"

/* Each ends the note's first line with its type, and writes its value. */
void readelf_amd_note(readelf_file *f, const gfxd_note *note);
void readelf_host_note(readelf_file *f, const gfxd_note *note, gfxd_text owner);

void readelf_properties(readelf_file *f, const gfxd_note *note);

/* Ends the first line for a type without a name. */
void readelf_unknown_type(const readelf_file *f, const gfxd_note *note);
void readelf_note_bytes(const readelf_file *f, const gfxd_note *note);
/* Warns, with the place and the first bytes. `fault` is a sentence without its subject. */
void readelf_malformed_note(readelf_file *f, const gfxd_note *note, const char *fault);

#endif
