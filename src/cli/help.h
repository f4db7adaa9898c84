/* What --help prints. */
#ifndef GFXD_CLI_HELP_H
#define GFXD_CLI_HELP_H

#include "query/query.h"

/* For a query, or with NULL for the program. */
gfxd_outcome cli_help(gfxd_client *client, const gfxd_query_type *query);

#endif
