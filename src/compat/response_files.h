/* The files that @FILE names, which must not be written to either. */
#ifndef GFXD_COMPAT_RESPONSE_FILES_H
#define GFXD_COMPAT_RESPONSE_FILES_H

#include "run/reads.h"

/* Notes each @FILE among these words, which a NULL ends, and those that such a file names. */
void compat_note_response_files(gfxd_reads *reads, char *const *words);

#endif
