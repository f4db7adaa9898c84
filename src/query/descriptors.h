/* `descriptors`: the fields and the faults of each kernel descriptor. */
#ifndef GFXD_QUERY_DESCRIPTORS_H
#define GFXD_QUERY_DESCRIPTORS_H

#include "kernel/kernel.h"
#include "query/query.h"

typedef struct {
    gfxd_fault fault;
    const char *severity, *reason, *message;
} gfxd_fault_row;

typedef struct {
    gfxd_origin origin;
    const gfxd_image *image;
    const gfxd_descriptor *descriptor;
    gfxd_text name;
    uint64_t address;
    gfxd_text bytes;
    gfxd_list fields;
    gfxd_list faults; /* of gfxd_fault_row */
} gfxd_descriptor_row;

extern const gfxd_query_type gfxd_descriptors_query;

#endif
