#include "record/csv.h"

#include "base/escape.h"
#include "kernel/demangle.h"
#include "record/json.h"

/* `within` says where the keys' struct is. */
static void add_columns(gfxd_csv *csv, const gfxd_key *key, gfxd_csv_column within, bool last) {
    for (; key->kind && csv->count < GFXD_MOST_CSV_COLUMNS; key++) {
        if (!gfxd_key_is_in(key, csv->parts))
            continue;
        gfxd_csv_column column = within;
        column.key = key;
        if (key->kind == GFXD_KIND_INLINE) {
            column.offset += key->offset;
            add_columns(csv, key->keys, column, last);
        } else if ((key->flags & GFXD_SPREAD_IN_CSV) && !within.group) {
            add_columns(csv, key->keys, (gfxd_csv_column){.group = key, .group_offset = within.offset}, last);
        } else if (last == ((key->flags & GFXD_LAST_IN_CSV) != 0)) {
            csv->columns[csv->count++] = column;
        }
    }
}

void gfxd_csv_begin(gfxd_csv *csv, gfxd_out *out, const gfxd_key *keys, unsigned parts) {
    csv->count = 0;
    csv->parts = parts;
    add_columns(csv, keys, (gfxd_csv_column){0}, false);
    add_columns(csv, keys, (gfxd_csv_column){0}, true);
    for (size_t i = 0; i < csv->count; i++) {
        const gfxd_key *group = csv->columns[i].group;
        gfxd_out_format(out, "%s%s%s%c", group ? group->name.data : "", group ? "." : "",
                        csv->columns[i].key->name.data, i + 1 < csv->count ? ',' : '\n');
    }
}

static bool double_quotes(void *out, const char *data, size_t size) {
    for (size_t i = 0; i < size; i++) {
        if (data[i] == '"')
            gfxd_out_char(out, '"');
        gfxd_out_char(out, data[i]);
    }
    return true;
}

static GFXD_NOINLINE void write_as_json(gfxd_out *out, const gfxd_key *key, unsigned parts,
                                        const gfxd_datum *datum) {
    char buffer[GFXD_OUT_RESERVE_MAX];
    gfxd_out quoted = gfxd_out_make(buffer, sizeof buffer, double_quotes, out);
    gfxd_out_char(out, '"');
    gfxd_write_json_datum(&quoted, key, parts, datum);
    gfxd_out_flush(&quoted);
    gfxd_out_char(out, '"');
}

static GFXD_NOINLINE void write_demangled(gfxd_out *out, gfxd_text name) {
    char buffer[GFXD_DEMANGLED_MAX];
    gfxd_out_csv(out, gfxd_demangle(name, buffer));
}

static void read_column(const gfxd_csv_column *column, const char *record, gfxd_datum *datum) {
    if (column->group) {
        gfxd_key_read(column->group, record + column->group_offset, datum);
        if (datum->kind == GFXD_KIND_NULL)
            return;
        record = datum->object;
    }
    gfxd_key_read(column->key, record + column->offset, datum);
}

void gfxd_csv_write(const gfxd_csv *csv, gfxd_out *out, const void *record) {
    for (size_t i = 0; i < csv->count; i++) {
        const gfxd_key *key = csv->columns[i].key;
        gfxd_datum datum;
        read_column(&csv->columns[i], record, &datum);
        if (datum.kind == GFXD_KIND_TEXT)
            gfxd_out_csv(out, datum.text);
        else if (datum.kind == GFXD_KIND_DEMANGLED)
            write_demangled(out, datum.text);
        else if (datum.kind == GFXD_KIND_BYTES)
            gfxd_out_hex_bytes(out, datum.text);
        else if (datum.kind >= GFXD_KIND_TREE)
            write_as_json(out, key, csv->parts, &datum);
        else if (datum.kind != GFXD_KIND_NULL)
            gfxd_write_json_datum(out, key, csv->parts, &datum);
        gfxd_out_char(out, i + 1 < csv->count ? ',' : '\n');
    }
}
