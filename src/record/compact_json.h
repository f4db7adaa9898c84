/* The compact form of JSON, for very many records. A table's keys are written once, as a line such as
 *
 *     {"kernels":{"name":"text","vgprs":"number","args":[{"offset":"number"}]}}
 *
 * and then each row is a line such as ["kernels","copy",12,[[0],[8]]].
 *
 * - An object is the array of its values, without the nulls at its end.
 * - A "text" is a string the first time. After that it is the index of that string, counted from 0.
 * - A "number" is a string of digits if a double cannot hold it.
 * - A "value" is as in ordinary JSON. */
#ifndef GFXD_RECORD_COMPACT_JSON_H
#define GFXD_RECORD_COMPACT_JSON_H

#include "analysis/intern.h"
#include "record/record.h"

/* The texts that have been written. Rows that share one have to be read in the order of their writing. Fill
 * in the first two members, and zero the rest. */
typedef struct {
    gfxd_error *err; /* for lack of memory, after which the output is of no use */
    size_t limit;    /* at so many texts it forgets them; 0 for no limit */
    gfxd_arena arena;
    gfxd_intern_table texts;
    size_t count;
    gfxd_interned *recent[64]; /* by key, since a key's text is often that of the row before */
} gfxd_json_dictionary;

/* Frees its memory. It can still be used, and then writes each text as a new one. */
void gfxd_json_dictionary_forget(gfxd_json_dictionary *dictionary);

typedef struct {
    const char *name;
    const gfxd_key *keys; /* they may not contain themselves */
    unsigned parts;
} gfxd_compact_table;

void gfxd_write_compact_keys(gfxd_out *out, const gfxd_compact_table *table);
void gfxd_write_compact_row(gfxd_out *out, const gfxd_compact_table *table, gfxd_json_dictionary *dictionary,
                            const void *row);

#endif
