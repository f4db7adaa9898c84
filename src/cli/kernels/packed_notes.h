/* Triton's JSON inside a package. It may come after its code object, so it takes a walk of its own. */
#ifndef GFXD_CLI_KERNELS_PACKED_NOTES_H
#define GFXD_CLI_KERNELS_PACKED_NOTES_H

#include "cli/job.h"
#include "cli/kernels/triton.h"

typedef struct cli_packed_notes cli_packed_notes;

/* From any thread. Returns whether the job's file has that member. The note lasts as long as the files. */
bool cli_packed_note(cli_job *job, const char *member, cli_triton_note *note, gfxd_error *damage);
void cli_packed_notes_free(cli_packed_notes *notes);

#endif
