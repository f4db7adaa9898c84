#include "query/value.h"

#include "base/packed.h"
#include "base/results.h"

void gfxd_give_value(gfxd_value *value, gfxd_text packed) {
    static const gfxd_value_type types[] = {
        [GFXD_MSGPACK_BOOL] = GFXD_VALUE_BOOL,         [GFXD_MSGPACK_UNSIGNED] = GFXD_VALUE_UNSIGNED,
        [GFXD_MSGPACK_NEGATIVE] = GFXD_VALUE_NEGATIVE, [GFXD_MSGPACK_FLOAT32] = GFXD_VALUE_REAL,
        [GFXD_MSGPACK_FLOAT64] = GFXD_VALUE_REAL,      [GFXD_MSGPACK_STRING] = GFXD_VALUE_TEXT,
        [GFXD_MSGPACK_BINARY] = GFXD_VALUE_BINARY,     [GFXD_MSGPACK_EXTENSION] = GFXD_VALUE_BINARY,
        [GFXD_MSGPACK_ARRAY] = GFXD_VALUE_LIST,        [GFXD_MSGPACK_MAP] = GFXD_VALUE_MAP};
    const gfxd_msgpack item = gfxd_packed_item(packed);
    gfxd_value ours = {sizeof ours, types[item.type], .bytes = item.bytes, packed.data, packed.size};
    if (ours.type != GFXD_VALUE_NULL && ours.type != GFXD_VALUE_REAL)
        ours.number = item.number;
    ours.real = ours.type == GFXD_VALUE_REAL       ? gfxd_msgpack_float(item)
                : ours.type == GFXD_VALUE_UNSIGNED ? (double)item.number
                : ours.type == GFXD_VALUE_NEGATIVE ? (double)(int64_t)item.number
                                                   : 0;
    gfxd_give_struct(value, &ours);
}

static gfxd_text packed_of(const gfxd_value *value) {
    return (gfxd_text){value->packed, value->packed_size};
}

bool gfxd_value_get(const gfxd_value *from, const char *path, gfxd_value *value) {
    const gfxd_text found = gfxd_packed_find(packed_of(from), path);
    if (found.size)
        gfxd_give_value(value, found);
    return found.size;
}

bool gfxd_value_next(const gfxd_value *container, size_t *cursor, gfxd_value *key, gfxd_value *item) {
    const bool is_map = container->type == GFXD_VALUE_MAP;
    const gfxd_text all =
        gfxd_packed_inside(packed_of(container), is_map ? GFXD_MSGPACK_MAP : GFXD_MSGPACK_ARRAY);
    if (*cursor >= all.size)
        return false;
    gfxd_text rest = {all.data + *cursor, all.size - *cursor};
    const gfxd_text name = is_map ? gfxd_packed_next(&rest) : (gfxd_text){"", 0};
    if (key)
        gfxd_give_value(key, name);
    gfxd_give_value(item, gfxd_packed_next(&rest));
    *cursor = all.size - rest.size;
    return true;
}
