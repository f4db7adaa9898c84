/* What decides a kernel's launch beside its metadata: its code, Triton's JSON, and the chip that -t names. */
#ifndef GFXD_QUERY_KERNELS_LAUNCH_H
#define GFXD_QUERY_KERNELS_LAUNCH_H

#include "kernel/kernel.h"
#include "run/job.h"

/* From a job's `work`. Completes the footprints of its kernels, for gfxd_occupancy_of. */
void gfxd_find_launches(gfxd_job *job, gfxd_kernel_list kernels);
/* From its `finish`. Names a JSON that is Triton's, but not for these kernels. */
void gfxd_say_launch_fault(gfxd_job *job, gfxd_kernel_list kernels);

#endif
