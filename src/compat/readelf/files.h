/* From the inputs of `readelf` to the ELF files that it shows. */
#ifndef GFXD_COMPAT_READELF_FILES_H
#define GFXD_COMPAT_READELF_FILES_H

#include "compat/readelf/view.h"
#include "run/client.h"
#include "run/scope.h"

/* Returns whether nothing failed. */
bool readelf_show_files(const readelf_request *request, const gfxd_scope *scope, gfxd_client *client);

#endif
