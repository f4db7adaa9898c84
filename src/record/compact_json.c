#include "record/compact_json.h"

#include "base/escape.h"
#include "record/json.h"
#include "record/read.h"

#include <float.h>

static void write_type(gfxd_out *out, const gfxd_key *key, unsigned parts);

/* Returns whether the object has a member by now. */
static bool write_member_types(gfxd_out *out, const gfxd_key *key, unsigned parts, bool has_any) {
    for (; key->kind; key++) {
        if (!gfxd_key_is_in(key, parts))
            continue;
        if (key->kind == GFXD_KIND_INLINE) {
            has_any = write_member_types(out, key->keys, parts, has_any);
            continue;
        }
        gfxd_out_format(out, "%s\"%s\":", has_any ? "," : "", key->name.data);
        write_type(out, key, parts);
        has_any = true;
    }
    return has_any;
}

static void write_type(gfxd_out *out, const gfxd_key *key, unsigned parts) {
    switch (key->kind) {
    case GFXD_KIND_NUMBER:
    case GFXD_KIND_INTEGER:
        gfxd_out_string(out, "\"number\"");
        break;
    case GFXD_KIND_WORD:
    case GFXD_KIND_STRING:
    case GFXD_KIND_TEXT:
    case GFXD_KIND_DEMANGLED:
        gfxd_out_string(out, "\"text\"");
        break;
    case GFXD_KIND_OBJECT:
    case GFXD_KIND_POINTER:
        gfxd_out_char(out, '{');
        write_member_types(out, key->keys, parts, false);
        gfxd_out_char(out, '}');
        break;
    case GFXD_KIND_ARRAY:
    case GFXD_KIND_LIST:
        gfxd_out_char(out, '[');
        write_type(out, key->item, parts);
        gfxd_out_char(out, ']');
        break;
    default:
        gfxd_out_string(out, "\"value\"");
    }
}

void gfxd_write_compact_keys(gfxd_out *out, const gfxd_compact_table *table) {
    gfxd_out_format(out, "{\"%s\":", table->name);
    write_type(out, GFXD_OBJECTS(table->keys), table->parts);
    gfxd_out_string(out, "}\n");
}

/* Writes the values of one array. */
typedef struct {
    gfxd_item_visitor visitor;
    gfxd_out *out;
    gfxd_json_dictionary *dictionary;
    unsigned parts;
    const gfxd_key *item; /* of a list */
    bool has_values;
    size_t nulls; /* that are written only if a value follows them */
} array_writer;

/* The indices of a text and of its demangled form, each plus 1; or 0 before it is written. A name is thus
 * demangled only once. */
typedef struct {
    size_t plain, demangled;
} text_indices;

void gfxd_json_dictionary_forget(gfxd_json_dictionary *d) {
    gfxd_arena_free(&d->arena);
    *d = (gfxd_json_dictionary){d->err, d->limit, .count = d->count};
}

/* NULL if there is no memory. */
static size_t *index_of(gfxd_json_dictionary *d, const gfxd_key *key, const gfxd_datum *datum) {
    if (d->limit && d->texts.count >= d->limit)
        gfxd_json_dictionary_forget(d);
    gfxd_interned **recent = &d->recent[(uintptr_t)key / sizeof *key % GFXD_COUNT(d->recent)];
    if (!*recent || !gfxd_text_equal((*recent)->text, datum->text))
        *recent = gfxd_intern(&d->texts, datum->text, &d->arena, d->err);
    gfxd_interned *entry = *recent;
    if (!entry)
        return NULL;
    text_indices *indices = entry->value;
    if (!indices) {
        indices = entry->value = gfxd_arena_alloc(&d->arena, 1, sizeof *indices, d->err);
        if (!indices)
            return NULL;
        *indices = (text_indices){0};
    }
    return datum->kind == GFXD_KIND_DEMANGLED ? &indices->demangled : &indices->plain;
}

static void write_text(const array_writer *w, const gfxd_key *key, const gfxd_datum *datum) {
    size_t *index = index_of(w->dictionary, key, datum);
    if (index && *index) {
        gfxd_out_decimal(w->out, *index - 1);
        return;
    }
    if (index)
        *index = ++w->dictionary->count;
    gfxd_write_json_datum(w->out, key, w->parts, datum);
}

static void write_number(gfxd_out *out, uint64_t number) {
    const bool is_quoted = number >> DBL_MANT_DIG;
    if (is_quoted)
        gfxd_out_char(out, '"');
    gfxd_out_decimal(out, number);
    if (is_quoted)
        gfxd_out_char(out, '"');
}

static void write_nested(const array_writer *outer, const gfxd_key *key, const gfxd_datum *datum);

static void begin_value(array_writer *w) {
    if (w->has_values)
        gfxd_out_char(w->out, ',');
    w->has_values = true;
    for (; w->nulls; w->nulls--)
        gfxd_out_string(w->out, "null,");
}

static GFXD_ALWAYS_INLINE void write_value(array_writer *w, const gfxd_key *key, const gfxd_datum *datum) {
    begin_value(w);
    if (datum->kind == GFXD_KIND_NUMBER)
        write_number(w->out, datum->number);
    else if (datum->kind == GFXD_KIND_TEXT || datum->kind == GFXD_KIND_DEMANGLED)
        write_text(w, key, datum);
    else if (datum->kind == GFXD_KIND_OBJECT || datum->kind == GFXD_KIND_ARRAY ||
             datum->kind == GFXD_KIND_LIST)
        write_nested(w, key, datum);
    else
        gfxd_write_json_datum(w->out, key, w->parts, datum);
}

static void write_members(array_writer *w, const gfxd_key *key, const void *record) {
    for (; key->kind; key++) {
        if (!gfxd_key_is_in(key, w->parts))
            continue;
        gfxd_datum datum;
        gfxd_key_read_inline(key, record, &datum);
        if (datum.kind == GFXD_KIND_INLINE)
            write_members(w, key->keys, datum.object);
        else if (datum.kind == GFXD_KIND_NULL)
            w->nulls++;
        else
            write_value(w, key, &datum);
    }
}

static void write_item(gfxd_item_visitor *visitor, const char *name, const void *item) {
    (void)name;
    array_writer *w = (array_writer *)visitor;
    gfxd_datum datum;
    gfxd_key_read(w->item, item, &datum);
    write_value(w, w->item, &datum);
}

static void write_nested(const array_writer *outer, const gfxd_key *key, const gfxd_datum *datum) {
    array_writer w = {{write_item}, outer->out, outer->dictionary, outer->parts, key->item};
    gfxd_out_char(w.out, '[');
    if (datum->kind == GFXD_KIND_OBJECT)
        write_members(&w, key->keys, datum->object);
    else
        gfxd_datum_each(datum, &w.visitor);
    gfxd_out_char(w.out, ']');
}

void gfxd_write_compact_row(gfxd_out *out, const gfxd_compact_table *table, gfxd_json_dictionary *dictionary,
                            const void *row) {
    array_writer w = {.out = out, .dictionary = dictionary, .parts = table->parts, .has_values = true};
    gfxd_out_char(out, '[');
    gfxd_out_json(out, gfxd_text_of(table->name));
    write_members(&w, table->keys, row);
    gfxd_out_string(out, "]\n");
}
