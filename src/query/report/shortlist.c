#include "query/report/shortlist.h"

#include "base/number.h"

#include <stdlib.h>

static int compare_interest(const void *left, const void *right) {
    const gfxd_listed_kernel *a = left, *b = right;
    return a->interest != b->interest ? gfxd_compare(b->interest, a->interest)
                                      : gfxd_compare(a->number, b->number);
}

static int compare_numbers(const void *a, const void *b) {
    return gfxd_compare(((const gfxd_listed_kernel *)a)->number, ((const gfxd_listed_kernel *)b)->number);
}

static void cut_to_budget(gfxd_shortlist *list) {
    qsort(list->items, list->count, sizeof *list->items, compare_interest);
    size_t kept = 0;
    list->size = 0;
    for (const gfxd_listed_kernel *kernel = list->items; kernel < list->items + list->count; kernel++) {
        if (kernel->size > list->budget - list->size) {
            gfxd_image_release(kernel->image);
            continue;
        }
        list->size += kernel->size;
        list->items[kept++] = *kernel;
    }
    list->count = kept;
}

/* Cutting as it goes lets go of images that have been unpacked. */
void gfxd_shortlist_add(gfxd_shortlist *list, const gfxd_listed_kernel *kernel, gfxd_error *err) {
    if (kernel->size > list->budget)
        return;
    if (list->size / 2 > list->budget)
        cut_to_budget(list);
    if (list->count == list->capacity) {
        const size_t capacity = 2 * list->capacity + 64;
        gfxd_listed_kernel *items = reallocarray(list->items, capacity, sizeof *items);
        if (!items) {
            gfxd_fail_no_memory(err);
            return;
        }
        list->items = items;
        list->capacity = capacity;
    }
    gfxd_image_retain(kernel->image);
    list->items[list->count++] = *kernel;
    list->size += kernel->size;
}

void gfxd_shortlist_close(gfxd_shortlist *list) {
    if (!list->count)
        return;
    cut_to_budget(list);
    qsort(list->items, list->count, sizeof *list->items, compare_numbers);
}

void gfxd_shortlist_free(gfxd_shortlist *list) {
    for (size_t i = 0; i < list->count; i++)
        gfxd_image_release(list->items[i].image);
    free(list->items);
}
