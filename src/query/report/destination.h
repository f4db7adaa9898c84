/* What a page may replace. With `report -o lib[ab].so` the shell makes a library the output. */
#ifndef GFXD_QUERY_REPORT_DESTINATION_H
#define GFXD_QUERY_REPORT_DESTINATION_H

#include "run/run.h"

/* Whether the page may go there. If not, it says why and makes the exit code 2. */
bool gfxd_report_may_write(gfxd_run *run, const char *path);
/* Whether that file is an earlier page, or is empty. */
bool gfxd_report_is_own_output(const char *path);

#endif
