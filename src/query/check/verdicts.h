/* Whether each library loads on each device, and the findings for those that do not. */
#ifndef GFXD_QUERY_CHECK_VERDICTS_H
#define GFXD_QUERY_CHECK_VERDICTS_H

#include "query/check/libraries.h"
#include "run/rows.h"

typedef struct {
    gfxd_target *items;
    size_t count;
} gfxd_devices;

/* The rows of a library come together, with the devices in the order in which they were given. */
typedef struct {
    const char *file, *member;
    const char *name; /* of the library, for people */
    const char *device;
    size_t device_index;
    /* Both are GFXD_UNSETTLED if the library is damaged, and what could be read of it would load. */
    uint32_t loads; /* a bool */
    uint32_t by;    /* the worst gfxd_load_kind of its bundles */
    uint64_t bundles, bundles_without;
    bool linked;
} gfxd_device_row;

#define GFXD_UNSETTLED UINT32_MAX

extern const gfxd_table gfxd_devices_table;

/* In turn. Visits a gfxd_finding_row for each finding, and returns the gfxd_device_row of each pair, which
 * last as long as the libraries. */
gfxd_array gfxd_judge_libraries(gfxd_run *run, gfxd_libraries *libraries, gfxd_devices devices,
                                gfxd_item_visitor *findings);

#endif
