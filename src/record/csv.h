/* Records as lines of CSV. What is null is empty, and a nested value is JSON. */
#ifndef GFXD_RECORD_CSV_H
#define GFXD_RECORD_CSV_H

#include "record/record.h"

enum { GFXD_MOST_CSV_COLUMNS = 64 };

typedef struct {
    const gfxd_key *key, *group; /* the second is the object that is spread over columns, or NULL */
    size_t group_offset;         /* in the record, of the struct that has the group */
    size_t offset;               /* in the group or else the record, of the struct that has the key */
} gfxd_csv_column;

typedef struct {
    gfxd_csv_column columns[GFXD_MOST_CSV_COLUMNS];
    size_t count;
    unsigned parts;
} gfxd_csv;

/* Works out the columns, and writes their names. */
void gfxd_csv_begin(gfxd_csv *csv, gfxd_out *out, const gfxd_key *keys, unsigned parts);
void gfxd_csv_write(const gfxd_csv *csv, gfxd_out *out, const void *record);

#endif
