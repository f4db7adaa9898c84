/* Records as MessagePack, in which the C API hands them over. */
#ifndef GFXD_RECORD_PACK_H
#define GFXD_RECORD_PACK_H

#include "base/packed.h"
#include "record/record.h"

/* One map, with the keys that its JSON has. Text keeps the file's own bytes, and bytes are binary. */
void gfxd_pack_record(gfxd_packer *p, const gfxd_key *keys, unsigned parts, const void *record);

#endif
