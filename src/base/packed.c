#include "base/packed.h"

#include "base/text.h"

#include <gfxdump/gfxdump.h>
#include <stdlib.h>

static void append(gfxd_packer *p, const char *bytes, size_t size) {
    enum { LEAST_CAPACITY = 256 };
    if (p->failed || !size)
        return;
    if (size > p->capacity - p->size) {
        const uint64_t capacity = 2 * ((uint64_t)p->size + size) + LEAST_CAPACITY;
        char *larger = gfxd_arena_alloc(p->arena, capacity, 1, p->err);
        p->failed = !larger;
        if (!larger)
            return;
        p->data = p->size ? memcpy(larger, p->data, p->size) : larger;
        p->capacity = (size_t)capacity;
    }
    memcpy(p->data + p->size, bytes, size);
    p->size += size;
}

void gfxd_pack_raw(gfxd_packer *p, gfxd_text bytes) {
    append(p, bytes.data, bytes.size);
}

void gfxd_pack(gfxd_packer *p, gfxd_msgpack item) {
    enum { NIL = 0xc0, NO = 0xc2, YES = 0xc3, FLOAT_64 = 0xcb, UNSIGNED_64 = 0xcf, SIGNED_64 = 0xd3 };
    char head[1 + sizeof item.number];
    if (item.type >= GFXD_MSGPACK_STRING) {
        gfxd_msgpack_put(head, item.type, (uint32_t)item.number);
        append(p, head, GFXD_MSGPACK_PUT_SIZE);
        append(p, item.bytes, gfxd_msgpack_text(item).size);
    } else if (item.type >= GFXD_MSGPACK_UNSIGNED) {
        head[0] = (char)(item.type == GFXD_MSGPACK_UNSIGNED   ? UNSIGNED_64
                         : item.type == GFXD_MSGPACK_NEGATIVE ? SIGNED_64
                                                              : FLOAT_64);
        for (size_t i = sizeof item.number; i; i--, item.number >>= 8)
            head[i] = (char)(item.number & 0xff);
        append(p, head, sizeof head);
    } else {
        head[0] = (char)(item.type != GFXD_MSGPACK_BOOL ? NIL : item.number ? YES : NO);
        append(p, head, 1);
    }
}

void gfxd_pack_number(gfxd_packer *p, uint64_t number) {
    gfxd_pack(p, (gfxd_msgpack){GFXD_MSGPACK_UNSIGNED, number});
}

void gfxd_pack_text(gfxd_packer *p, gfxd_text text) {
    gfxd_pack(p, (gfxd_msgpack){GFXD_MSGPACK_STRING, text.size, text.data});
}

size_t gfxd_pack_open(gfxd_packer *p) {
    const size_t opened = p->size;
    gfxd_pack(p, (gfxd_msgpack){GFXD_MSGPACK_ARRAY});
    return opened;
}

void gfxd_pack_close(gfxd_packer *p, size_t opened, gfxd_msgpack_type type, size_t count) {
    if (!p->failed)
        gfxd_msgpack_put(p->data + opened, type, (uint32_t)count);
}

gfxd_text gfxd_packer_result(const gfxd_packer *p) {
    return p->failed || !p->size ? (gfxd_text){"", 0} : (gfxd_text){p->data, p->size};
}

/* Takes an item from the front, with all that is inside it if `whole`. */
static gfxd_msgpack take(gfxd_text *values, bool whole) {
    if (!values->size)
        return (gfxd_msgpack){GFXD_MSGPACK_INVALID};
    gfxd_error none;
    none.what[0] = '\0';
    gfxd_reader r = gfxd_text_reader(*values, 0, &none);
    const gfxd_msgpack item = whole ? gfxd_msgpack_read_whole(&r) : gfxd_msgpack_read(&r);
    *values = gfxd_read_text(&r, gfxd_reader_left(&r));
    return item;
}

gfxd_msgpack gfxd_packed_item(gfxd_text value) {
    return take(&value, false);
}

gfxd_text gfxd_packed_string(gfxd_text value) {
    const gfxd_msgpack item = gfxd_packed_item(value);
    return item.type == GFXD_MSGPACK_STRING ? gfxd_msgpack_text(item) : (gfxd_text){"", 0};
}

uint64_t gfxd_packed_number(gfxd_text value) {
    const gfxd_msgpack item = gfxd_packed_item(value);
    return item.type == GFXD_MSGPACK_UNSIGNED || item.type == GFXD_MSGPACK_BOOL ? item.number : GFXD_UNKNOWN;
}

gfxd_text gfxd_packed_next(gfxd_text *values) {
    const gfxd_text all = *values;
    take(values, true);
    return (gfxd_text){all.data, all.size - values->size};
}

gfxd_text gfxd_packed_inside(gfxd_text value, gfxd_msgpack_type type) {
    return take(&value, false).type == type ? value : (gfxd_text){"", 0};
}

static gfxd_text get(gfxd_text map, gfxd_msgpack wanted) {
    gfxd_text pairs = gfxd_packed_inside(map, GFXD_MSGPACK_MAP);
    for (uint64_t left = gfxd_packed_item(map).number; left && pairs.size; left--) {
        const gfxd_msgpack key = take(&pairs, true);
        const gfxd_text value = gfxd_packed_next(&pairs);
        if (key.type == wanted.type && key.number == wanted.number &&
            gfxd_text_equal(gfxd_msgpack_text(key), gfxd_msgpack_text(wanted)))
            return value;
    }
    return (gfxd_text){"", 0};
}

gfxd_text gfxd_packed_get(gfxd_text map, const char *key) {
    return get(map, (gfxd_msgpack){GFXD_MSGPACK_STRING, strlen(key), key});
}

gfxd_text gfxd_packed_get_numbered(gfxd_text map, uint64_t key) {
    return get(map, (gfxd_msgpack){GFXD_MSGPACK_UNSIGNED, key});
}

static gfxd_text step_into(gfxd_text value, gfxd_text step) {
    enum { MOST_DIGITS = 19 };
    const gfxd_text named = get(value, (gfxd_msgpack){GFXD_MSGPACK_STRING, step.size, step.data});
    if (named.size || !step.size || step.size > MOST_DIGITS || strspn(step.data, "0123456789") != step.size)
        return named;
    uint64_t number = strtoull(step.data, NULL, 10);
    gfxd_text elements = gfxd_packed_inside(value, GFXD_MSGPACK_ARRAY);
    if (!elements.size)
        return gfxd_packed_get_numbered(value, number);
    for (; number && elements.size; number--)
        gfxd_packed_next(&elements);
    return gfxd_packed_next(&elements);
}

gfxd_text gfxd_packed_find(gfxd_text value, const char *path) {
    while (*path) {
        const gfxd_text step = {path, strcspn(path, "/")};
        value = step_into(value, step);
        path += step.size + (path[step.size] == '/');
    }
    return value;
}
