/* What stands before and after a page's data. The build makes both from web/. */
#ifndef GFXD_QUERY_REPORT_TEMPLATE_H
#define GFXD_QUERY_REPORT_TEMPLATE_H

#include "base/text.h"

gfxd_text gfxd_page_start(void);
gfxd_text gfxd_page_end(void);

#endif
