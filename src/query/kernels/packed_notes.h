/* Triton's JSON inside a package. It may come after its code object, so it takes a walk of its own. */
#ifndef GFXD_QUERY_KERNELS_PACKED_NOTES_H
#define GFXD_QUERY_KERNELS_PACKED_NOTES_H

#include "query/kernels/triton.h"
#include "run/job.h"

typedef struct gfxd_packed_notes gfxd_packed_notes;

/* From any thread. Returns whether the job's file has that member. The note lasts as long as the files. */
bool gfxd_packed_note(gfxd_job *job, const char *member, gfxd_triton_note *note, gfxd_error *damage);

#endif
