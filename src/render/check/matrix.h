/* Which library loads on which device, as text. */
#ifndef GFXD_RENDER_CHECK_MATRIX_H
#define GFXD_RENDER_CHECK_MATRIX_H

#include "run/rows.h"

/* In turn. `verdicts` are the rows of gfxd_devices_table. */
void gfxd_write_device_matrix(gfxd_run *run, const gfxd_list *verdicts);

#endif
