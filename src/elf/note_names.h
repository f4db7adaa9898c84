/* What readelf calls the notes of host files. Those of code objects are in kernel/note.h. */
#ifndef GFXD_ELF_NOTE_NAMES_H
#define GFXD_ELF_NOTE_NAMES_H

#include "elf/elf.h"

enum { GFXD_NT_FILE = 0x46494c45 };

typedef enum {
    GFXD_HOST_NOTE_BYTES,
    GFXD_HOST_NOTE_TEXT,
    GFXD_HOST_NOTE_HEX,
    GFXD_HOST_NOTE_NUMBER,
    GFXD_HOST_NOTE_ABI_TAG,
    GFXD_HOST_NOTE_PROPERTIES,
    GFXD_HOST_NOTE_FREEBSD_FEATURES,
    GFXD_HOST_NOTE_MEMORY_TAGGING,
} gfxd_host_note_form;

typedef struct {
    uint32_t type;
    char title[72];
    gfxd_host_note_form form;
    char label[20]; /* of a value that is one text or number */
} gfxd_host_note;

/* NULL for an unknown type. */
const gfxd_host_note *gfxd_host_note_of(const gfxd_elf_header *header, gfxd_text owner, uint32_t type);

#endif
