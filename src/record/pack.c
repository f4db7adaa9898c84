#include "record/pack.h"

#include "kernel/demangle.h"

static void pack_datum(gfxd_packer *p, const gfxd_key *key, unsigned parts, const gfxd_datum *datum);

static GFXD_NOINLINE void pack_demangled(gfxd_packer *p, gfxd_text name) {
    char buffer[GFXD_DEMANGLED_MAX];
    gfxd_pack_text(p, gfxd_demangle(name, buffer));
}

static bool append(void *packer, const char *data, size_t size) {
    gfxd_pack_raw(packer, (gfxd_text){data, size});
    return !((const gfxd_packer *)packer)->failed;
}

static GFXD_NOINLINE void pack_long_text(gfxd_packer *p, gfxd_written_text text) {
    char buffer[GFXD_OUT_RESERVE_MAX];
    gfxd_out out = gfxd_out_make(buffer, sizeof buffer, append, p);
    const size_t opened = gfxd_pack_open(p), start = p->size;
    text.write(text.source, &out);
    gfxd_out_flush(&out);
    gfxd_pack_close(p, opened, GFXD_MSGPACK_STRING, p->size - start);
}

typedef struct {
    gfxd_item_visitor visitor;
    gfxd_packer *packer;
    const gfxd_key *item;
    unsigned parts;
    size_t count;
} list_packer;

static void pack_item(gfxd_item_visitor *visitor, const char *name, const void *item) {
    list_packer *l = (list_packer *)visitor;
    if (name)
        gfxd_pack_text(l->packer, gfxd_text_of(name));
    gfxd_datum datum;
    gfxd_key_read(l->item, item, &datum);
    pack_datum(l->packer, l->item, l->parts, &datum);
    l->count++;
}

static void pack_list(gfxd_packer *p, const gfxd_key *key, unsigned parts, const gfxd_datum *datum) {
    list_packer l = {{pack_item}, p, key->item, parts};
    const size_t opened = gfxd_pack_open(p);
    gfxd_datum_each(datum, &l.visitor);
    gfxd_pack_close(p, opened, datum->kind == GFXD_KIND_MAP ? GFXD_MSGPACK_MAP : GFXD_MSGPACK_ARRAY, l.count);
}

static void pack_quarters(gfxd_packer *p, uint64_t quarters) {
    const double value = (double)quarters / 4;
    gfxd_msgpack item = {GFXD_MSGPACK_FLOAT64};
    memcpy(&item.number, &value, sizeof value);
    gfxd_pack(p, item);
}

static void pack_datum(gfxd_packer *p, const gfxd_key *key, unsigned parts, const gfxd_datum *datum) {
    switch (datum->kind) {
    case GFXD_KIND_NUMBER:
        gfxd_pack_number(p, datum->number);
        break;
    case GFXD_KIND_QUARTERS:
        pack_quarters(p, datum->number);
        break;
    case GFXD_KIND_BOOL:
        gfxd_pack(p, (gfxd_msgpack){GFXD_MSGPACK_BOOL, datum->number});
        break;
    case GFXD_KIND_SIGNED:
        gfxd_pack(p, (gfxd_msgpack){datum->number > INT64_MAX ? GFXD_MSGPACK_NEGATIVE : GFXD_MSGPACK_UNSIGNED,
                                    datum->number});
        break;
    case GFXD_KIND_TEXT:
        gfxd_pack_text(p, datum->text);
        break;
    case GFXD_KIND_DEMANGLED:
        pack_demangled(p, datum->text);
        break;
    case GFXD_KIND_BYTES:
        gfxd_pack(p, (gfxd_msgpack){GFXD_MSGPACK_BINARY, datum->text.size, datum->text.data});
        break;
    case GFXD_KIND_TREE: /* zeros may follow its value */
        gfxd_pack_raw(p, gfxd_packed_next(&(gfxd_text){datum->text.data, datum->text.size}));
        break;
    case GFXD_KIND_WRITTEN:
        pack_long_text(p, datum->written);
        break;
    case GFXD_KIND_OBJECT:
        gfxd_pack_record(p, key->keys, parts, datum->object);
        break;
    case GFXD_KIND_ARRAY:
    case GFXD_KIND_LIST:
    case GFXD_KIND_MAP:
        pack_list(p, key, parts, datum);
        break;
    default:
        gfxd_pack(p, (gfxd_msgpack){GFXD_MSGPACK_NIL});
    }
}

/* Returns their number. */
static size_t pack_members(gfxd_packer *p, const gfxd_key *key, unsigned parts, const void *record) {
    size_t count = 0;
    for (; key->kind; key++) {
        if (!gfxd_key_is_in(key, parts))
            continue;
        gfxd_datum datum;
        gfxd_key_read(key, record, &datum);
        if (datum.kind == GFXD_KIND_INLINE) {
            count += pack_members(p, key->keys, parts, datum.object);
            continue;
        }
        gfxd_pack_text(p, key->name);
        pack_datum(p, key, parts, &datum);
        count++;
    }
    return count;
}

void gfxd_pack_record(gfxd_packer *p, const gfxd_key *keys, unsigned parts, const void *record) {
    const size_t opened = gfxd_pack_open(p);
    gfxd_pack_close(p, opened, GFXD_MSGPACK_MAP, pack_members(p, keys, parts, record));
}
