/* From the inputs of `readelf` to the ELF files that it shows. */
#ifndef GFXD_CLI_COMPAT_READELF_FILES_H
#define GFXD_CLI_COMPAT_READELF_FILES_H

#include "cli/compat/readelf/view.h"

/* Returns whether nothing failed. */
bool readelf_show_files(const readelf_request *request, const cli_options *options);

#endif
