/* `info`: each image is weighed, and those of one library, target and format are added up. */
#ifndef GFXD_QUERY_INFO_H
#define GFXD_QUERY_INFO_H

#include "query/query.h"
#include "run/job.h"

/* From GFXD_INFO_CODE on, in the order of gfxd_use. */
typedef enum {
    GFXD_INFO_OBJECTS,
    GFXD_INFO_KERNELS,
    GFXD_INFO_SIZE,
    GFXD_INFO_CODE,
    GFXD_INFO_METADATA,
    GFXD_INFO_DEBUG,
    GFXD_INFO_OTHER,
    GFXD_INFO_AMOUNTS
} gfxd_info_amount;

typedef struct {
    const gfxd_file *input; /* NULL in a total */
    const char *file;
    gfxd_text member; /* the library inside it, if it is a package */
    gfxd_text name;   /* of both, for people; it ends with `member` */
    gfxd_target target;
    const char *target_id;
    gfxd_image_kind image_kind;
    const char *kind;
    uint64_t code_object_version;
    uint64_t amounts[GFXD_INFO_AMOUNTS]; /* each may be GFXD_UNKNOWN */
    bool has_compressed, has_outside;    /* images that are not in the input as they are */
} gfxd_info_row;

extern const gfxd_query_type gfxd_info_query;
extern const gfxd_key gfxd_info_keys[];

/* For the job's image alone. It leaves out the count of kernels, `member`, `name` and `target_id`. */
void gfxd_info_row_fill(gfxd_info_row *row, const gfxd_job *job);
/* One with no amounts yet. */
gfxd_info_row gfxd_info_total(void);
void gfxd_info_add(gfxd_info_row *sum, const gfxd_info_row *row);
/* Sorts the rows, adds up those that are alike, and returns how many are left. */
size_t gfxd_info_merge(gfxd_info_row *all, size_t count);

#endif
