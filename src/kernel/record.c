#include "kernel/record.h"

void gfxd_kernel_clear(gfxd_kernel *kernel) {
    *kernel = (gfxd_kernel){.name = {"", 0}, .args = {"", 0}};
    for (size_t i = 0; i < GFXD_KERNEL_PROPERTY_COUNT; i++)
        kernel->value[i] = GFXD_UNKNOWN;
}

gfxd_kernel *gfxd_kernel_append(gfxd_kernel_list *list, gfxd_arena *arena, gfxd_error *err) {
    gfxd_kernel *items = gfxd_arena_grow(arena, list->items, list->count, sizeof *items, err);
    if (!items)
        return NULL;
    list->items = items;
    gfxd_kernel_clear(&items[list->count]);
    return &items[list->count++];
}
