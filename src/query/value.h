/* The public view of a value in a row. */
#ifndef GFXD_QUERY_VALUE_H
#define GFXD_QUERY_VALUE_H

#include "base/reader.h"

#include <gfxdump/query.h>

/* `packed` is one whole value, or empty for null. */
void gfxd_give_value(gfxd_value *value, gfxd_text packed);

#endif
