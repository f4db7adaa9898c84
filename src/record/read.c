#include "record/read.h"

bool gfxd_has_any_value(const gfxd_key *keys, const void *object) {
    gfxd_datum datum = {GFXD_KIND_NULL};
    for (; keys->kind && !datum.kind; keys++)
        gfxd_key_read(keys, object, &datum);
    return datum.kind;
}

void gfxd_key_read(const gfxd_key *key, const void *record, gfxd_datum *datum) {
    gfxd_key_read_inline(key, record, datum);
}
