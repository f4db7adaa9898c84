/* MessagePack, read one item at a time so that no tree is built. */
#ifndef GFXD_BASE_MSGPACK_H
#define GFXD_BASE_MSGPACK_H

#include "base/limits.h"
#include "base/reader.h"

typedef enum {
    GFXD_MSGPACK_INVALID, /* the reader has the error, and is at its end */
    GFXD_MSGPACK_NIL,
    GFXD_MSGPACK_BOOL,
    GFXD_MSGPACK_UNSIGNED,
    GFXD_MSGPACK_NEGATIVE,
    GFXD_MSGPACK_FLOAT32,
    GFXD_MSGPACK_FLOAT64,
    GFXD_MSGPACK_STRING,
    GFXD_MSGPACK_BINARY,
    GFXD_MSGPACK_EXTENSION, /* its bytes start with the extension's type */
    GFXD_MSGPACK_ARRAY,
    GFXD_MSGPACK_MAP,
} gfxd_msgpack_type;

/* The items inside an array or a map follow it in the reader. */
typedef struct {
    gfxd_msgpack_type type;
    uint64_t number; /* the value or its bits; or the number of bytes, elements or pairs */
    const char *bytes;
} gfxd_msgpack;

enum { GFXD_MSGPACK_LONGEST_SHORT_ITEM = 32 };

gfxd_msgpack gfxd_msgpack_read_any(gfxd_reader *r);

/* Short strings and small numbers are nearly all there is, and are read without a call. */
static GFXD_ALWAYS_INLINE gfxd_msgpack gfxd_msgpack_read(gfxd_reader *r) {
    enum { SHORT_STRING = 0xa0 };
    if (gfxd_reader_left(r) >= GFXD_MSGPACK_LONGEST_SHORT_ITEM) {
        const uint8_t *item = r->data + r->pos;
        if ((item[0] & 0xe0) == SHORT_STRING) {
            r->pos += 1U + (item[0] & 31U);
            return (gfxd_msgpack){GFXD_MSGPACK_STRING, item[0] & 31U, (const char *)item + 1};
        }
        if (item[0] < 0x80) {
            r->pos++;
            return (gfxd_msgpack){GFXD_MSGPACK_UNSIGNED, item[0], NULL};
        }
    }
    return gfxd_msgpack_read_any(r);
}

/* Empty unless the item has bytes. */
static inline gfxd_text gfxd_msgpack_text(gfxd_msgpack item) {
    return item.bytes ? (gfxd_text){item.bytes, (size_t)item.number} : (gfxd_text){"", 0};
}

static inline bool gfxd_msgpack_is_float(gfxd_msgpack item) {
    return item.type == GFXD_MSGPACK_FLOAT32 || item.type == GFXD_MSGPACK_FLOAT64;
}

/* The value of a float of either width. */
double gfxd_msgpack_float(gfxd_msgpack item);

/* How many items are directly inside. It is at most twice the bytes that were left in the reader. */
static inline uint64_t gfxd_msgpack_children(gfxd_msgpack item) {
    if (item.type < GFXD_MSGPACK_ARRAY)
        return 0;
    return item.type == GFXD_MSGPACK_MAP ? 2 * item.number : item.number;
}

/* Skips `count` whole values, and returns whether they were there. */
bool gfxd_msgpack_skip(gfxd_reader *r, uint64_t count);

/* Reads a whole value, but gives only its first item. */
static GFXD_ALWAYS_INLINE gfxd_msgpack gfxd_msgpack_read_whole(gfxd_reader *r) {
    const gfxd_msgpack item = gfxd_msgpack_read(r);
    if (item.type >= GFXD_MSGPACK_ARRAY && !gfxd_msgpack_skip(r, gfxd_msgpack_children(item)))
        return (gfxd_msgpack){GFXD_MSGPACK_INVALID};
    return item;
}

/* Reads the head of an array or a map, whose size goes to `count`. Any other value is an error. */
bool gfxd_msgpack_enter(gfxd_reader *r, gfxd_msgpack_type type, const char *what, uint64_t *count);

/* Whether only zeros are left after a value. Anything else there is an error. */
bool gfxd_msgpack_check_end(gfxd_reader r);
/* Whether `r` holds one sound value, not too deep, whose maps have only scalars as keys. */
bool gfxd_msgpack_check(gfxd_reader r);

enum { GFXD_MSGPACK_PUT_SIZE = 5 };

/* Writes an unsigned number, or the head of a string, binary data, an array or a map. Returns its end. */
char *gfxd_msgpack_put(char *at, gfxd_msgpack_type type, uint32_t number);

#endif
