/* What notes of every kind show, and how a malformed one is reported. */
#ifndef GFXD_COMPAT_READELF_NOTE_TEXT_H
#define GFXD_COMPAT_READELF_NOTE_TEXT_H

#include "compat/readelf/view.h"

/* Ends the first line for a type without a name. */
void readelf_unknown_type(const readelf_file *f, const gfxd_note *note);
void readelf_note_bytes(const readelf_file *f, const gfxd_note *note);
/* Warns, with the place and the first bytes. `fault` is a sentence without its subject. */
void readelf_malformed_note(readelf_file *f, const gfxd_note *note, const char *fault);

#endif
