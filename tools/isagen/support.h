/* Errors, memory and lists for a program that runs once and frees nothing until it ends. */
#ifndef ISAGEN_SUPPORT_H
#define ISAGEN_SUPPORT_H

#include "base/compiler.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

/* A line of the ISA text. */
typedef struct {
    const char *file;
    unsigned line;
} place;

_Noreturn void die(place at, const char *format, ...) GFXD_PRINTF(2, 3);

/* Zeroed. */
void *allocate(size_t size);
char *copy_text(const char *text, size_t size);
char *formatted(const char *format, ...) GFXD_PRINTF(1, 2);
void free_everything(void);

#define LIST(type)                                                                                           \
    struct {                                                                                                 \
        type *items;                                                                                         \
        size_t count;                                                                                        \
    }

/* Room for one more zeroed item. The list may move. */
void *grown(void *items, size_t count, size_t item_size);
#define APPEND(list)                                                                                         \
    ((list).items = grown((list).items, (list).count, sizeof *(list).items), &(list).items[(list).count++])

/* `type` is that of an item. The names that a macro declares cannot be put in parentheses. */
/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define FOR_EACH(type, item, list)                                                                           \
    for (type *item = (list).items; item && item < (list).items + (list).count; item++)
/* NOLINTEND(bugprone-macro-parentheses) */

/* From byte strings to numbers. Start from a zeroed one. */
typedef struct {
    struct map_entry *entries;
    size_t count, capacity;
} map;

enum { MAP_NEW = -1 };

/* The value for `key`, which is MAP_NEW the first time. It may move at the next call. */
int64_t *map_at(map *m, const void *key, size_t size);

static inline bool equal(const char *a, const char *b) {
    return strcmp(a, b) == 0;
}

/* What follows `prefix` in `text`, or NULL. */
static inline const char *after(const char *text, const char *prefix) {
    return strncmp(text, prefix, strlen(prefix)) == 0 ? text + strlen(prefix) : NULL;
}

#endif
