#include "base/string_set.h"

#include <search.h>

static int compare_strings(const void *a, const void *b) {
    return strcmp(a, b);
}

bool gfxd_string_set_add(gfxd_string_set *set, gfxd_text text, gfxd_arena *arena, gfxd_error *err) {
    const char *item = gfxd_text_copy(text, arena, err).data;
    const char *const *kept = (const char *const *)tsearch(item, &set->tree, compare_strings);
    return kept ? *kept == item : gfxd_fail_no_memory(err);
}

bool gfxd_string_set_has(const gfxd_string_set *set, const char *string) {
    return tfind(string, &set->tree, compare_strings) != NULL;
}

void gfxd_string_set_free(gfxd_string_set *set) {
    tdestroy(set->tree, gfxd_arena_keep);
    set->tree = NULL;
}
