/* Records as JSON. */
#ifndef GFXD_RECORD_JSON_H
#define GFXD_RECORD_JSON_H

#include "base/msgpack.h"
#include "record/record.h"

/* One object. `parts` chooses among the keys that have one. */
void gfxd_write_json(gfxd_out *out, const gfxd_key *keys, unsigned parts, const void *record);
/* What gfxd_key_read has given for that key. */
void gfxd_write_json_datum(gfxd_out *out, const gfxd_key *key, unsigned parts, const gfxd_datum *datum);
/* Any item but an array or a map. Binary data becomes hex text, and a float that is not finite null. */
void gfxd_write_json_scalar(gfxd_out *out, gfxd_msgpack item);

#endif
