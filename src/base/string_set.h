/* A set of strings, whose copies live in an arena. Start from a zeroed one. */
#ifndef GFXD_BASE_STRING_SET_H
#define GFXD_BASE_STRING_SET_H

#include "base/text.h"

typedef struct {
    void *tree;
} gfxd_string_set;

/* Returns whether it was not there yet. False and an error without memory. */
bool gfxd_string_set_add(gfxd_string_set *set, gfxd_text text, gfxd_arena *arena, gfxd_error *err);
bool gfxd_string_set_has(const gfxd_string_set *set, const char *string);
/* The strings are left to their arena. */
void gfxd_string_set_free(gfxd_string_set *set);

#endif
