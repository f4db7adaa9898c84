/* What decides a kernel's launch beside its metadata: its code, Triton's JSON, and the chip that -t names. */
#ifndef GFXD_CLI_KERNELS_LAUNCH_H
#define GFXD_CLI_KERNELS_LAUNCH_H

#include "cli/job.h"
#include "kernel/kernel.h"

/* From a job's `work`. Completes the footprints of its kernels, for gfxd_occupancy_of. */
void cli_find_launches(cli_job *job, gfxd_kernel_list kernels);
/* From its `finish`. Names a JSON that is Triton's, but not for these kernels. */
void cli_say_launch_fault(cli_job *job, gfxd_kernel_list kernels);

#endif
