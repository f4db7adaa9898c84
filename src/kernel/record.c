#include "kernel/record.h"

gfxd_kernel *gfxd_kernel_append(gfxd_kernel_list *list, gfxd_arena *arena, gfxd_error *err) {
    gfxd_kernel *items = gfxd_arena_grow(arena, list->items, list->count, sizeof *items, err);
    if (!items)
        return NULL;
    list->items = items;
    items[list->count] = gfxd_kernel_unknown();
    return &items[list->count++];
}
