#include "record/yaml_walk.h"

#include "base/memory_out.h"
#include "base/number.h"
#include "kernel/schema.h"

#include <stdlib.h>

enum { REMEMBERED_DEPTHS = 6, REMEMBERED_CHILDREN = 32 };

/* An element or a pair, and the text that it gave. */
typedef struct {
    gfxd_text packed;
    size_t start, size;
    bool is_pair;
} written;

/* What gfxd_yaml_sorted adds to the walk. */
typedef struct {
    gfxd_memory_out text;
    bool sorts;    /* or else the keys are taken to be in order, as LLVM writes them */
    bool unsorted; /* they were not */
    /* Kernels in a row differ in little but their names, so most text is a copy of that at the same index. */
    written last[REMEMBERED_DEPTHS][REMEMBERED_CHILDREN];
} document;

typedef struct {
    gfxd_reader r;
    const gfxd_yaml_style *style;
    gfxd_out *out;
    document *document; /* NULL if the input has been checked, and is only streamed */
} writer;

typedef struct {
    gfxd_msgpack key;
    size_t pos;
} pair;

static bool refuse(const writer *w, size_t pos, const char *cause) {
    return gfxd_fail(w->r.err, w->r.origin + pos, "malformed metadata: %s", cause);
}

static void write_spaces(const writer *w, size_t count) {
    enum { USUAL = 16 }; /* a fill of a fixed size needs no call */
    if (count <= USUAL)
        w->out->pos = (char *)memset(gfxd_out_reserve(w->out, USUAL), ' ', USUAL) + count;
    else
        gfxd_out_repeat(w->out, ' ', count);
}

static size_t indent_of(unsigned depth) {
    return (size_t)depth * GFXD_YAML_INDENT;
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
    if (gfxd_msgpack_is_float(a))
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
    if (item.type == GFXD_MSGPACK_INVALID || w->out->failed)
        return false;
    if (w->document && item.type == GFXD_MSGPACK_EXTENSION)
        return refuse(w, start, "a value is of an extension type");
    if (gfxd_msgpack_children(item)) {
        if (w->document && depth == GFXD_MSGPACK_MAX_DEPTH)
            return refuse(w, start, "values are nested too deeply");
        if (padding) {
            gfxd_out_char(w->out, '\n');
            write_spaces(w, indent_of(depth));
        }
        return write_children(w, item, depth);
    }
    write_spaces(w, padding);
    if (item.type >= GFXD_MSGPACK_ARRAY)
        gfxd_out_string(w->out, item.type == GFXD_MSGPACK_MAP ? "{}" : "[]");
    else
        w->style->write_scalar(w->style, w->out, item, indent_of(depth));
    gfxd_out_char(w->out, '\n');
    return true;
}

static bool write_pair(writer *w, unsigned depth) {
    const size_t start = w->r.pos;
    const gfxd_msgpack key = gfxd_msgpack_read(&w->r);
    if (w->document && !rank(key.type))
        return refuse(w, start, "a key is not a scalar");
    return write_value(w, depth + 1, w->style->write_key(w->style, w->out, key, indent_of(depth)));
}

static bool write_element(writer *w, unsigned depth) {
    gfxd_out_string(w->out, "- ");
    return write_value(w, depth + 1, 0);
}

/* The line of the first child has been begun. */
static bool write_child(writer *w, unsigned depth, uint64_t index, bool is_pair) {
    write_spaces(w, index ? indent_of(depth) : 0);
    if (!w->document || depth >= REMEMBERED_DEPTHS)
        return is_pair ? write_pair(w, depth) : write_element(w, depth);
    gfxd_memory_out *text = &w->document->text;
    written *last = &w->document->last[depth][index % REMEMBERED_CHILDREN];
    if (last->size && last->is_pair == is_pair && gfxd_skip_repeat(&w->r, last->packed)) {
        gfxd_memory_out_repeat(text, last->start, last->size);
        return true;
    }
    const size_t start = gfxd_memory_out_size(text);
    gfxd_reader before = w->r;
    if (!(is_pair ? write_pair(w, depth) : write_element(w, depth)) || w->out->failed)
        return false;
    *last = (written){gfxd_read_text(&before, w->r.pos - before.pos), start,
                      gfxd_memory_out_size(text) - start, is_pair};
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
    document *d = w->document;
    if (is_map && d && d->sorts)
        return write_sorted(w, (size_t)item.number, depth);
    gfxd_msgpack previous = {0};
    for (uint64_t i = 0; i < item.number; i++) {
        if (is_map && d) {
            gfxd_reader ahead = w->r;
            const gfxd_msgpack key = gfxd_msgpack_read(&ahead);
            d->unsorted = i && compare_keys(previous, key) >= 0;
            if (d->unsorted)
                return false;
            previous = key;
        }
        if (!write_child(w, depth, i, is_map))
            return false;
    }
    return true;
}

void gfxd_yaml_write(gfxd_out *out, gfxd_text packed, const gfxd_yaml_style *style) {
    gfxd_error none = {0};
    write_value(&(writer){gfxd_text_reader(packed, 0, &none), style, out}, 0, 0);
}

static char *write_document(gfxd_reader r, const gfxd_yaml_style *style, document *d, size_t *size) {
    writer w = {r, style, &d->text.out, d};
    gfxd_reader ahead = r;
    if (gfxd_msgpack_read(&ahead).type < GFXD_MSGPACK_ARRAY) {
        refuse(&w, 0, "it is not a map");
        return NULL;
    }
    if (!gfxd_memory_out_open(&d->text, 2 * r.size, r.err))
        return NULL;
    const bool is_sound = write_value(&w, 0, 0);
    *size = gfxd_memory_out_size(&d->text);
    char *text = gfxd_memory_out_close(&d->text);
    if (!is_sound) {
        free(text);
        return NULL;
    }
    gfxd_msgpack_check_end(w.r);
    return text;
}

char *gfxd_yaml_sorted(gfxd_reader r, const gfxd_yaml_style *style, size_t *size) {
    document d = {.sorts = false};
    char *text = write_document(r, style, &d, size);
    if (!d.unsorted)
        return text;
    d = (document){.sorts = true};
    return write_document(r, style, &d, size);
}
