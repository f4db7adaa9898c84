/* The row that describes an image, which `list` and `extract` share. */
#ifndef GFXD_CLI_OBJECTS_H
#define GFXD_CLI_OBJECTS_H

#include "cli/table.h"

typedef struct {
    cli_table table;
    const cli_file *resolved; /* the file that `absolute_path` is of */
    char *absolute_path;
} cli_objects;

/* `extracting` adds the column for the written file. */
void cli_objects_begin(cli_objects *objects, cli_run *run, bool extracting);
/* From the walk's visitor. */
void cli_objects_row(cli_objects *objects, const gfxd_image *image, const char *written_path);
void cli_objects_end(cli_objects *objects);

#endif
