/* The text is made in memory, in one pass that also checks the input: nothing of a malformed note is shown.
 */
#include "compat/readelf/yaml.h"

#include "base/number.h"
#include "compat/readelf/yaml_scalar.h"
#include "kernel/schema.h"
#include "record/yaml.h"

#include <stdlib.h>

enum { INDENT = 2, KEY_WIDTH = 16, LINE_ROOM = INDENT * GFXD_MSGPACK_MAX_DEPTH + 64 };
enum { REMEMBERED_DEPTHS = 6, REMEMBERED_PLACES = 32 };

/* An element or a pair, and the text that it gave. */
typedef struct {
    gfxd_text packed;
    size_t start, size;
    bool is_pair;
} written;

typedef struct {
    gfxd_reader r;
    bool is_terminal;
    bool sorts;    /* or else the keys are taken to be in order, as LLVM writes them */
    bool unsorted; /* they were not */
    char *text;
    size_t size, capacity;
    /* Kernels in a row differ in little but their names, so most text is a copy of that at the same place. */
    written last[REMEMBERED_DEPTHS][REMEMBERED_PLACES];
} writer;

typedef struct {
    gfxd_msgpack key;
    size_t pos;
} pair;

static bool refuse(const writer *w, size_t pos, const char *cause) {
    return gfxd_fail(w->r.err, w->r.origin + pos, "malformed metadata: %s", cause);
}

static bool grow(writer *w, uint64_t needed) {
    char *larger = needed < SIZE_MAX / 2 ? realloc(w->text, 2 * (size_t)needed) : NULL;
    if (!larger)
        return gfxd_fail_no_memory(w->r.err);
    w->text = larger;
    w->capacity = 2 * (size_t)needed;
    return true;
}

/* Room for that much and the start of the next line, or NULL. */
static char *reserve(writer *w, uint64_t size) {
    const uint64_t needed = w->size + size + LINE_ROOM;
    return needed <= w->capacity || grow(w, needed) ? w->text + w->size : NULL;
}

static void indent(writer *w, unsigned depth) {
    memset(w->text + w->size, ' ', (size_t)depth * INDENT);
    w->size += (size_t)depth * INDENT;
}

static int rank(gfxd_msgpack_type type) {
    static const uint8_t ranks[GFXD_MSGPACK_MAP + 1] = {
        [GFXD_MSGPACK_NEGATIVE] = 1, [GFXD_MSGPACK_UNSIGNED] = 2, [GFXD_MSGPACK_NIL] = 3,
        [GFXD_MSGPACK_BOOL] = 4,     [GFXD_MSGPACK_FLOAT32] = 5,  [GFXD_MSGPACK_FLOAT64] = 5,
        [GFXD_MSGPACK_STRING] = 6,   [GFXD_MSGPACK_BINARY] = 7};
    return ranks[type];
}

static int compare_keys(gfxd_msgpack a, gfxd_msgpack b) {
    if (rank(a.type) != rank(b.type))
        return rank(a.type) - rank(b.type);
    if (a.type == GFXD_MSGPACK_FLOAT32 || a.type == GFXD_MSGPACK_FLOAT64)
        return (gfxd_msgpack_float(a) > gfxd_msgpack_float(b)) -
               (gfxd_msgpack_float(a) < gfxd_msgpack_float(b));
    const int order = a.bytes && b.bytes
                          ? memcmp(a.bytes, b.bytes, (size_t)(a.number < b.number ? a.number : b.number))
                          : 0;
    return order ? order : gfxd_compare(a.number, b.number);
}

static int compare_pairs(const void *a, const void *b) {
    return compare_keys(((const pair *)a)->key, ((const pair *)b)->key);
}

static bool write_children(writer *w, gfxd_msgpack item, unsigned depth);

/* After a key, children start on a new line and anything else after `padding`. After a dash it is 0. */
static bool write_value(writer *w, unsigned depth, size_t padding) {
    const size_t start = w->r.pos;
    const gfxd_msgpack item = gfxd_msgpack_read(&w->r);
    char *at = item.type == GFXD_MSGPACK_INVALID ? NULL : reserve(w, readelf_scalar_room(item));
    if (!at)
        return false;
    if (item.type == GFXD_MSGPACK_EXTENSION)
        return refuse(w, start, "a value is of an extension type");
    if (gfxd_msgpack_children(item)) {
        if (depth == GFXD_MSGPACK_MAX_DEPTH)
            return refuse(w, start, "values are nested too deeply");
        if (padding) {
            w->text[w->size++] = '\n';
            indent(w, depth);
        }
        return write_children(w, item, depth);
    }
    at = (char *)memset(at, ' ', KEY_WIDTH) + padding;
    if (item.type >= GFXD_MSGPACK_ARRAY)
        at = stpcpy(at, item.type == GFXD_MSGPACK_MAP ? "{}" : "[]");
    else
        at = readelf_put_scalar(at, item, w->is_terminal);
    *at = '\n';
    w->size = (size_t)(at + 1 - w->text);
    return true;
}

static bool write_pair(writer *w, unsigned depth) {
    const size_t start = w->r.pos;
    const gfxd_msgpack key = gfxd_msgpack_read(&w->r);
    if (!rank(key.type))
        return refuse(w, start, "a key is not a scalar");
    char *at = reserve(w, readelf_scalar_room(key));
    if (!at)
        return false;
    size_t size = 0;
    w->size = (size_t)(readelf_put_key(at, key, w->is_terminal, &size) - w->text);
    return write_value(w, depth + 1, size < KEY_WIDTH ? KEY_WIDTH - size : 1);
}

static bool write_element(writer *w, unsigned depth) {
    w->size = (size_t)(stpcpy(w->text + w->size, "- ") - w->text);
    return write_value(w, depth + 1, 0);
}

/* The line of the first child has been begun. */
static bool write_child(writer *w, unsigned depth, uint64_t index, bool is_pair) {
    written *last = depth < REMEMBERED_DEPTHS ? &w->last[depth][index % REMEMBERED_PLACES] : &(written){0};
    const bool is_same = last->size && last->is_pair == is_pair && gfxd_skip_repeat(&w->r, last->packed);
    if (!reserve(w, is_same ? last->size : 0))
        return false;
    indent(w, index ? depth : 0);
    const size_t start = w->size;
    if (is_same) {
        memcpy(w->text + start, w->text + last->start, last->size);
        w->size += last->size;
        return true;
    }
    gfxd_reader before = w->r;
    if (!(is_pair ? write_pair(w, depth) : write_element(w, depth)))
        return false;
    *last = (written){gfxd_read_text(&before, w->r.pos - before.pos), start, w->size - start, is_pair};
    return true;
}

static bool write_sorted(writer *w, size_t count, unsigned depth) {
    pair *pairs = calloc(count, sizeof *pairs);
    if (!pairs)
        return gfxd_fail_no_memory(w->r.err);
    bool is_sound = true;
    for (size_t i = 0; i < count && is_sound; i++) {
        pairs[i].pos = w->r.pos;
        pairs[i].key = gfxd_msgpack_read_whole(&w->r);
        is_sound = gfxd_msgpack_skip(&w->r, 1);
    }
    const size_t end = w->r.pos;
    qsort(pairs, count, sizeof *pairs, compare_pairs);
    for (size_t i = 0; i < count && is_sound; i++) {
        w->r.pos = pairs[i].pos;
        is_sound = i && compare_pairs(&pairs[i - 1], &pairs[i]) == 0
                       ? refuse(w, w->r.pos, "a map has a key twice")
                       : write_child(w, depth, i, true);
    }
    w->r.pos = end;
    free(pairs);
    return is_sound;
}

static bool write_children(writer *w, gfxd_msgpack item, unsigned depth) {
    const bool is_map = item.type == GFXD_MSGPACK_MAP;
    if (is_map && w->sorts)
        return write_sorted(w, (size_t)item.number, depth);
    gfxd_msgpack previous = {0};
    for (uint64_t i = 0; i < item.number; i++) {
        if (is_map) {
            gfxd_reader ahead = w->r;
            const gfxd_msgpack key = gfxd_msgpack_read(&ahead);
            w->unsorted = i && compare_keys(previous, key) >= 0;
            previous = key;
        }
        if (w->unsorted || !write_child(w, depth, i, is_map))
            return false;
    }
    return true;
}

char *readelf_yaml(gfxd_reader r, bool is_terminal, size_t *size) {
    writer w = {r, is_terminal};
    gfxd_reader ahead = r;
    bool is_sound = gfxd_msgpack_read(&ahead).type >= GFXD_MSGPACK_ARRAY || refuse(&w, 0, "it is not a map");
    is_sound = is_sound && grow(&w, r.size) && write_value(&w, 0, 0);
    if (w.unsorted) {
        w = (writer){r, is_terminal, true, .text = w.text, .capacity = w.capacity};
        is_sound = write_value(&w, 0, 0);
    }
    if (!is_sound) {
        free(w.text);
        return NULL;
    }
    gfxd_msgpack_check_end(w.r);
    *size = w.size;
    return w.text;
}
