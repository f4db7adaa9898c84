/* The tags of the dynamic table: their names, and what their values mean. */
#ifndef GFXD_ELF_DYNAMIC_TAGS_H
#define GFXD_ELF_DYNAMIC_TAGS_H

#include "elf/dynamic.h"

typedef enum {
    GFXD_VALUE_ADDRESS,
    GFXD_VALUE_NUMBER,
    GFXD_VALUE_BYTES,
    GFXD_VALUE_TAG,    /* that of a kind of relocations */
    GFXD_VALUE_STRING, /* `words` says of what */
    GFXD_VALUE_FLAGS,  /* `words` has a name for each bit, with "-" for an unused one */
    GFXD_VALUE_CHOICE, /* `words` has a name for each value */
} gfxd_dynamic_value;

typedef struct {
    uint32_t tag;
    char name[26];
    gfxd_dynamic_value value;
    const char *words;
    uint16_t machine; /* the only one on which the tag means this, or 0 */
} gfxd_dynamic_tag;

/* NULL for an unknown one. */
const gfxd_dynamic_tag *gfxd_dynamic_tag_of(uint16_t machine, uint64_t tag);

#endif
