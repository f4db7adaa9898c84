/* The task that shows one ELF file, and the messages of `readelf`. */
#ifndef GFXD_COMPAT_READELF_TASK_H
#define GFXD_COMPAT_READELF_TASK_H

#include "compat/readelf/view.h"
#include "run/run.h"

/* "file", "file(member)", or for an object in a container "file!member(place)". */
typedef struct {
    const char *file;
    const char *member; /* or NULL */
    gfxd_place place;
} readelf_origin;

/* Returns false if the file is so damaged that at most its header is shown. */
bool readelf_submit(gfxd_run *run, const readelf_request *request, gfxd_range range,
                    const readelf_origin *origin, bool has_heading);

/* From the starting thread. It waits for its turn. */
void readelf_say(gfxd_run *run, const readelf_origin *origin, const gfxd_error *err, bool is_warning);

#endif
