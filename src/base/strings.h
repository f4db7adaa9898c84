/* A growing list of strings. */
#ifndef GFXD_BASE_STRINGS_H
#define GFXD_BASE_STRINGS_H

#include "base/arena.h"

typedef struct {
    const char **items;
    size_t count;
} gfxd_strings;

/* For a list that only this function has grown. The item is not copied. */
static inline void gfxd_strings_add(gfxd_strings *list, const char *item, gfxd_arena *arena,
                                    gfxd_error *err) {
    const char **items =
        (const char **)gfxd_arena_grow(arena, (void *)list->items, list->count, sizeof *items, err);
    if (!items)
        return;
    list->items = items;
    items[list->count++] = item;
}

#endif
