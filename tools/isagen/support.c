#include "support.h"

#include "base/arena.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

static gfxd_arena arena;

void die(place at, const char *format, ...) {
    if (at.file)
        (void)fprintf(stderr, "%s:%u: ", at.file, at.line);
    (void)fputs("error: ", stderr);
    va_list args;
    va_start(args, format);
    (void)vfprintf(stderr, format, args);
    va_end(args);
    (void)fputc('\n', stderr);
    exit(1);
}

void *allocate(size_t size) {
    gfxd_error err = {0};
    void *memory = gfxd_arena_alloc(&arena, size ? size : 1, 1, &err);
    if (!memory)
        die((place){0}, "%s", err.what);
    return memset(memory, 0, size);
}

char *copy_text(const char *text, size_t size) {
    return memcpy(allocate(size + 1), text, size);
}

char *formatted(const char *format, ...) {
    char text[256];
    va_list args;
    va_start(args, format);
    (void)vsnprintf(text, sizeof text, format, args);
    va_end(args);
    return copy_text(text, strlen(text));
}

void free_everything(void) {
    gfxd_arena_free(&arena);
}

void *grown(void *items, size_t count, size_t item_size) {
    if (count & (count - 1))
        return items;
    void *larger = allocate((count ? 2 * count : 1) * item_size);
    return count ? memcpy(larger, items, count * item_size) : larger;
}

struct map_entry {
    const char *key;
    size_t size;
    uint64_t hash;
    int64_t value;
};

static uint64_t hash_of(const char *key, size_t size) {
    uint64_t hash = size;
    for (size_t i = 0; i < size; i += 8) {
        uint64_t block = 0;
        memcpy(&block, key + i, size - i < 8 ? size - i : 8);
        hash = (hash ^ block) * 0x9e3779b97f4a7c15U;
        hash ^= hash >> 32;
    }
    return hash;
}

static struct map_entry *probe(const map *m, const char *key, size_t size, uint64_t hash) {
    for (uint64_t i = hash;; i++) {
        struct map_entry *entry = &m->entries[i & (m->capacity - 1)];
        if (!entry->key || (entry->hash == hash && entry->size == size && !memcmp(entry->key, key, size)))
            return entry;
    }
}

int64_t *map_at(map *m, const void *key, size_t size) {
    if (2 * m->count >= m->capacity) {
        const map old = *m;
        m->capacity = old.capacity ? 4 * old.capacity : 64;
        m->entries = allocate(m->capacity * sizeof *m->entries);
        for (size_t i = 0; i < old.capacity; i++) {
            if (old.entries[i].key)
                *probe(m, old.entries[i].key, old.entries[i].size, old.entries[i].hash) = old.entries[i];
        }
    }
    const uint64_t hash = hash_of(key, size);
    struct map_entry *entry = probe(m, key, size, hash);
    if (!entry->key) {
        *entry = (struct map_entry){copy_text(key, size), size, hash, MAP_NEW};
        m->count++;
    }
    return &entry->value;
}
