#include "record/record.h"

#include "base/number.h"

static void each_in_array(const void *source, gfxd_item_visitor *visitor) {
    const gfxd_array *array = source;
    for (size_t i = 0; i < array->count; i++)
        gfxd_visit_item(visitor, (const char *)array->items + i * array->width);
}

gfxd_list gfxd_list_of(const gfxd_array *array) {
    return (gfxd_list){each_in_array, array};
}

void gfxd_datum_each(const gfxd_datum *datum, gfxd_item_visitor *visitor) {
    if (datum->kind == GFXD_KIND_ARRAY)
        each_in_array(&datum->array, visitor);
    else
        datum->list.each(datum->list.source, visitor);
}

/* UINT64_MAX for null. */
static uint64_t number_at(const void *member, size_t width) {
    if (width == sizeof(uint64_t))
        return *(const uint64_t *)member;
    if (width == sizeof(uint32_t))
        return *(const uint32_t *)member == UINT32_MAX ? UINT64_MAX : *(const uint32_t *)member;
    return width == sizeof(uint16_t) ? *(const uint16_t *)member : *(const uint8_t *)member;
}

static const void *pointer_at(const void *member) {
    const void *pointer;
    memcpy((void *)&pointer, member, sizeof pointer);
    return pointer;
}

static bool has_any_value(const gfxd_key *keys, const void *object) {
    gfxd_datum datum = {GFXD_KIND_NULL};
    for (; keys->kind && !datum.kind; keys++)
        gfxd_key_read(keys, object, &datum);
    return datum.kind;
}

static bool read_string(const char *string, gfxd_datum *datum) {
    datum->kind = GFXD_KIND_TEXT;
    if (string)
        datum->text = gfxd_text_of(string);
    return string;
}

/* Returns false for null. */
static bool read_member(const gfxd_key *key, const char *record, gfxd_datum *datum) {
    const void *member = record + key->offset;
    const bool may_be_empty = !(key->flags & GFXD_NULL_IF_EMPTY);
    switch (key->kind) {
    case GFXD_KIND_NUMBER:
    case GFXD_KIND_QUARTERS:
    case GFXD_KIND_BOOL:
    case GFXD_KIND_SIGNED:
        datum->number = number_at(member, key->width);
        return datum->number != UINT64_MAX || key->kind == GFXD_KIND_SIGNED;
    case GFXD_KIND_INTEGER:
        datum->kind = ((const gfxd_integer *)member)->is_signed ? GFXD_KIND_SIGNED : GFXD_KIND_NUMBER;
        datum->number = ((const gfxd_integer *)member)->bits;
        return true;
    case GFXD_KIND_WORD:
        datum->number = number_at(member, key->width);
        return datum->number != UINT64_MAX && read_string(key->words[datum->number], datum);
    case GFXD_KIND_STRING:
        return read_string(pointer_at(member), datum);
    case GFXD_KIND_WRITTEN:
        datum->written = *(const gfxd_written_text *)member;
        return datum->written.source;
    case GFXD_KIND_OBJECT:
    case GFXD_KIND_INLINE:
        datum->object = member;
        return may_be_empty || has_any_value(key->keys, member);
    case GFXD_KIND_POINTER:
        datum->kind = GFXD_KIND_OBJECT;
        datum->object = pointer_at(member);
        return datum->object;
    case GFXD_KIND_ARRAY:
        datum->array = (gfxd_array){
            pointer_at(member), (size_t)number_at(record + key->count_offset, key->count_width), key->width};
        return may_be_empty || datum->array.count;
    case GFXD_KIND_LIST:
    case GFXD_KIND_MAP:
        datum->list = *(const gfxd_list *)member;
        return datum->list.source;
    default:
        datum->text = *(const gfxd_text *)member;
        return datum->text.data && (may_be_empty || datum->text.size);
    }
}

void gfxd_key_read(const gfxd_key *key, const void *record, gfxd_datum *datum) {
    datum->kind = key->kind;
    if (!read_member(key, record, datum))
        datum->kind = GFXD_KIND_NULL;
}

char *gfxd_put_quarters(char *at, uint64_t quarters) {
    static const char fractions[][4] = {"", ".25", ".5", ".75"};
    return stpcpy(gfxd_put_decimal(at, quarters / 4), fractions[quarters % 4]);
}
