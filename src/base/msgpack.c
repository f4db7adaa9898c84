#include "base/msgpack.h"

enum { FIRST_LONG_FORM = 0xc0, FIRST_NEGATIVE = 0xe0 };

/* The forms from 0xc0 on: `width` bytes of number follow the first byte, and `extra` is added to it. */
static const struct {
    uint8_t type, width, extra;
} long_forms[FIRST_NEGATIVE - FIRST_LONG_FORM] = {
    {GFXD_MSGPACK_NIL},
    {GFXD_MSGPACK_INVALID},
    {GFXD_MSGPACK_BOOL, 0, 0},
    {GFXD_MSGPACK_BOOL, 0, 1},
    {GFXD_MSGPACK_BINARY, 1},
    {GFXD_MSGPACK_BINARY, 2},
    {GFXD_MSGPACK_BINARY, 4},
    {GFXD_MSGPACK_EXTENSION, 1, 1},
    {GFXD_MSGPACK_EXTENSION, 2, 1},
    {GFXD_MSGPACK_EXTENSION, 4, 1},
    {GFXD_MSGPACK_FLOAT32, 4},
    {GFXD_MSGPACK_FLOAT64, 8},
    {GFXD_MSGPACK_UNSIGNED, 1},
    {GFXD_MSGPACK_UNSIGNED, 2},
    {GFXD_MSGPACK_UNSIGNED, 4},
    {GFXD_MSGPACK_UNSIGNED, 8},
    {GFXD_MSGPACK_NEGATIVE, 1},
    {GFXD_MSGPACK_NEGATIVE, 2},
    {GFXD_MSGPACK_NEGATIVE, 4},
    {GFXD_MSGPACK_NEGATIVE, 8},
    {GFXD_MSGPACK_EXTENSION, 0, 1 + 1},
    {GFXD_MSGPACK_EXTENSION, 0, 1 + 2},
    {GFXD_MSGPACK_EXTENSION, 0, 1 + 4},
    {GFXD_MSGPACK_EXTENSION, 0, 1 + 8},
    {GFXD_MSGPACK_EXTENSION, 0, 1 + 16},
    {GFXD_MSGPACK_STRING, 1},
    {GFXD_MSGPACK_STRING, 2},
    {GFXD_MSGPACK_STRING, 4},
    {GFXD_MSGPACK_ARRAY, 2},
    {GFXD_MSGPACK_ARRAY, 4},
    {GFXD_MSGPACK_MAP, 2},
    {GFXD_MSGPACK_MAP, 4},
};

static bool malformed(const gfxd_reader *r, size_t start, const char *cause) {
    return gfxd_fail(r->err, r->origin + start, "malformed MessagePack: %s", cause);
}

static gfxd_msgpack refuse(gfxd_reader *r, size_t start, const char *cause) {
    malformed(r, start, cause);
    r->pos = r->size;
    return (gfxd_msgpack){GFXD_MSGPACK_INVALID};
}

static gfxd_msgpack short_form(uint8_t first) {
    if (first < 0x80)
        return (gfxd_msgpack){GFXD_MSGPACK_UNSIGNED, first};
    if (first < 0xa0)
        return (gfxd_msgpack){first < 0x90 ? GFXD_MSGPACK_MAP : GFXD_MSGPACK_ARRAY, first & 15U};
    if (first < FIRST_LONG_FORM)
        return (gfxd_msgpack){GFXD_MSGPACK_STRING, first & 31U};
    return (gfxd_msgpack){GFXD_MSGPACK_NEGATIVE, (uint64_t)first - 256};
}

static gfxd_msgpack with_sign(uint64_t bits, size_t width) {
    const uint64_t sign = UINT64_C(1) << (8 * width - 1);
    return (gfxd_msgpack){bits & sign ? GFXD_MSGPACK_NEGATIVE : GFXD_MSGPACK_UNSIGNED, (bits ^ sign) - sign};
}

gfxd_msgpack gfxd_msgpack_read_any(gfxd_reader *r) {
    const size_t start = r->pos;
    if (!gfxd_reader_left(r))
        return refuse(r, start, "the data ends where a value should start");
    const uint8_t first = (uint8_t)gfxd_read_be(r, 1);
    gfxd_msgpack item = short_form(first);
    if (first >= FIRST_LONG_FORM && first < FIRST_NEGATIVE) {
        const size_t form = first - (size_t)FIRST_LONG_FORM, width = long_forms[form].width;
        item = (gfxd_msgpack){(gfxd_msgpack_type)long_forms[form].type};
        if (item.type == GFXD_MSGPACK_INVALID)
            return refuse(r, start, "no value starts with 0xc1");
        if (width > gfxd_reader_left(r))
            return refuse(r, start, "the data ends inside a number");
        for (size_t i = 0; i < width; i++)
            item.number = item.number << 8 | gfxd_read_be(r, 1);
        item.number += long_forms[form].extra;
        if (item.type == GFXD_MSGPACK_NEGATIVE && width)
            return with_sign(item.number, width);
    }
    if (item.type >= GFXD_MSGPACK_STRING && item.number > gfxd_reader_left(r))
        return refuse(r, start, "a value's length runs past the end of the data");
    if (item.type >= GFXD_MSGPACK_STRING && item.type < GFXD_MSGPACK_ARRAY)
        item.bytes = gfxd_read_text(r, item.number).data;
    return item;
}

/* Skips items of one byte and short strings, and returns how many values are then left to skip. Arguments are
 * most of the metadata and are made of these, so the position is kept in a register. */
static uint64_t skip_short_forms(gfxd_reader *r, uint64_t count) {
    size_t pos = r->pos;
    for (; count && r->size - pos >= GFXD_MSGPACK_LONGEST_SHORT_ITEM; count--, pos++) {
        const uint8_t first = r->data[pos];
        if (first >= FIRST_LONG_FORM)
            break;
        const gfxd_msgpack item = short_form(first);
        if (item.type == GFXD_MSGPACK_STRING)
            pos += (size_t)item.number;
        else
            count += gfxd_msgpack_children(item);
    }
    r->pos = pos;
    return count;
}

bool gfxd_msgpack_skip(gfxd_reader *r, uint64_t count) {
    for (; (count = skip_short_forms(r, count)); count--) {
        const gfxd_msgpack item = gfxd_msgpack_read_any(r);
        if (item.type == GFXD_MSGPACK_INVALID)
            return false;
        count += gfxd_msgpack_children(item);
    }
    return true;
}

bool gfxd_msgpack_enter(gfxd_reader *r, gfxd_msgpack_type type, const char *what, uint64_t *count) {
    const uint64_t start = gfxd_reader_offset(r);
    const gfxd_msgpack item = gfxd_msgpack_read(r);
    *count = item.type == type ? item.number : 0;
    return item.type == type ||
           gfxd_fail(r->err, start, "%s is not %s", what, type == GFXD_MSGPACK_MAP ? "a map" : "an array");
}

bool gfxd_msgpack_check_end(gfxd_reader r) {
    const size_t start = r.pos;
    while (gfxd_reader_left(&r))
        if (gfxd_read_be(&r, 1))
            return malformed(&r, start, "more data follows the end of the value");
    return true;
}

static bool check_value(gfxd_reader *r, unsigned depth, bool is_key) {
    const size_t start = r->pos;
    const gfxd_msgpack item = gfxd_msgpack_read(r);
    if (item.type < GFXD_MSGPACK_ARRAY)
        return item.type != GFXD_MSGPACK_INVALID;
    if (is_key)
        return malformed(r, start, "a key is an array or a map");
    if (depth == GFXD_MSGPACK_MAX_DEPTH)
        return malformed(r, start, "values are nested too deeply");
    for (uint64_t i = 0; i < gfxd_msgpack_children(item); i++)
        if (!check_value(r, depth + 1, item.type == GFXD_MSGPACK_MAP && i % 2 == 0))
            return false;
    return true;
}

bool gfxd_msgpack_check(gfxd_reader r) {
    return check_value(&r, 0, false) && gfxd_msgpack_check_end(r);
}

char *gfxd_msgpack_put(char *at, gfxd_msgpack_type type, uint32_t number) {
    for (size_t form = 0; form < GFXD_COUNT(long_forms); form++)
        if (long_forms[form].type == type && long_forms[form].width == sizeof number)
            at[0] = (char)(FIRST_LONG_FORM + form);
    for (size_t i = sizeof number; i; i--, number >>= 8)
        at[i] = (char)(number & 0xff);
    return at + GFXD_MSGPACK_PUT_SIZE;
}

double gfxd_msgpack_float(gfxd_msgpack item) {
    const uint32_t bits = (uint32_t)item.number;
    float narrow = 0;
    double wide = 0;
    memcpy(&narrow, &bits, sizeof narrow);
    memcpy(&wide, &item.number, sizeof wide);
    return item.type == GFXD_MSGPACK_FLOAT32 ? (double)narrow : wide;
}
