/* Where an image came from, in the columns that most rows start with and in words. */
#ifndef GFXD_CLI_ORIGIN_H
#define GFXD_CLI_ORIGIN_H

#include "cli/table.h"

enum { CLI_FILE_AT, CLI_MEMBER_AT, CLI_BUNDLE_AT, CLI_TARGET_AT, CLI_ORIGIN_COUNT };

#define CLI_ORIGIN_COLUMNS                                                                                   \
    [CLI_FILE_AT] = {"file", "FILE", CLI_FILE}, [CLI_MEMBER_AT] = {"member"},                                \
    [CLI_BUNDLE_AT] = {"bundle", "BUNDLE", CLI_COUNT}, [CLI_TARGET_AT] = {"target", "TARGET", CLI_TARGET}

/* Fills the first cells of a row, which then point into the image. */
void cli_origin_fill(const cli_run *run, const gfxd_image *image, cli_cell cells[CLI_ORIGIN_COUNT]);

/* "FILE!MEMBER, bundle 3, TARGET". */
void cli_write_place(gfxd_out *out, const gfxd_image *image);

#endif
