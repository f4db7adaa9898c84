/* gfxd_key_read for a writer's inner loop, where the compiler merges its choice by kind with the writer's
 * own. */
#ifndef GFXD_RECORD_READ_H
#define GFXD_RECORD_READ_H

#include "record/record.h"

/* UINT64_MAX for null. */
static GFXD_ALWAYS_INLINE uint64_t gfxd_number_at(const void *member, size_t width) {
    if (width == sizeof(uint64_t))
        return *(const uint64_t *)member;
    if (width == sizeof(uint32_t))
        return *(const uint32_t *)member == UINT32_MAX ? UINT64_MAX : *(const uint32_t *)member;
    return width == sizeof(uint16_t) ? *(const uint16_t *)member : *(const uint8_t *)member;
}

static GFXD_ALWAYS_INLINE const void *gfxd_pointer_at(const void *member) {
    const void *pointer;
    memcpy((void *)&pointer, member, sizeof pointer);
    return pointer;
}

bool gfxd_has_any_value(const gfxd_key *keys, const void *object);

static GFXD_ALWAYS_INLINE bool gfxd_read_string(const char *string, gfxd_datum *datum) {
    datum->kind = GFXD_KIND_TEXT;
    if (string)
        datum->text = gfxd_text_of(string);
    return string;
}

/* Returns false for null. */
static GFXD_ALWAYS_INLINE bool gfxd_read_member(const gfxd_key *key, const char *record, gfxd_datum *datum) {
    const void *member = record + key->offset;
    const bool may_be_empty = !(key->flags & GFXD_NULL_IF_EMPTY);
    switch (key->kind) {
    case GFXD_KIND_NUMBER:
    case GFXD_KIND_QUARTERS:
    case GFXD_KIND_BOOL:
        datum->number = gfxd_number_at(member, key->width);
        return datum->number != UINT64_MAX;
    case GFXD_KIND_SIGNED:
        datum->number = *(const uint64_t *)member;
        return !key->count_width || gfxd_number_at(record + key->count_offset, key->count_width);
    case GFXD_KIND_INTEGER:
        datum->kind = ((const gfxd_integer *)member)->is_signed ? GFXD_KIND_SIGNED : GFXD_KIND_NUMBER;
        datum->number = ((const gfxd_integer *)member)->bits;
        return true;
    case GFXD_KIND_WORD:
        datum->number = gfxd_number_at(member, key->width);
        return datum->number != UINT64_MAX && gfxd_read_string(key->words[datum->number], datum);
    case GFXD_KIND_STRING:
        return gfxd_read_string(gfxd_pointer_at(member), datum);
    case GFXD_KIND_WRITTEN:
        datum->written = *(const gfxd_written_text *)member;
        return datum->written.source;
    case GFXD_KIND_OBJECT:
    case GFXD_KIND_INLINE:
        datum->object = member;
        return may_be_empty || gfxd_has_any_value(key->keys, member);
    case GFXD_KIND_POINTER:
        datum->kind = GFXD_KIND_OBJECT;
        datum->object = gfxd_pointer_at(member);
        return datum->object;
    case GFXD_KIND_ARRAY:
        datum->array =
            (gfxd_array){gfxd_pointer_at(member),
                         (size_t)gfxd_number_at(record + key->count_offset, key->count_width), key->width};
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

static GFXD_ALWAYS_INLINE void gfxd_key_read_inline(const gfxd_key *key, const void *record,
                                                    gfxd_datum *datum) {
    datum->kind = key->kind;
    if (!gfxd_read_member(key, record, datum))
        datum->kind = GFXD_KIND_NULL;
}

#endif
