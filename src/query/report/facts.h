/* A report's images, findings and kernels. */
#ifndef GFXD_QUERY_REPORT_FACTS_H
#define GFXD_QUERY_REPORT_FACTS_H

#include "query/report/state.h"

/* Walks the inputs, writes all but the code, and fills the shortlist. */
void gfxd_report_write_facts(gfxd_report_state *report);

#endif
