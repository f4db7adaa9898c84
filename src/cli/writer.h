/* Writing whole files: each goes under a temporary name, and is renamed once it is complete. */
#ifndef GFXD_CLI_WRITER_H
#define GFXD_CLI_WRITER_H

#include "cli/run.h"

/* Opens a folder for the functions below, and makes it and those above it if need be. Returns -1 with errno
 * set on failure. */
int cli_open_folder(const char *path);

/* `path` starts at `folder`, which may be AT_FDCWD. */
bool cli_is_an_input(const cli_run *run, int folder, const char *path);

/* Writes the bytes of `range` to `path`, which starts at `folder`. A link of that name is replaced and not
 * followed. Returns 0 or an errno value; if it was reading that failed, `err` says why. */
int cli_write_file(int folder, const char *path, gfxd_range range, gfxd_error *err);

/* The same for a path that the user has named. A pipe or a device there is written to, and not replaced. */
int cli_write_named_file(const char *path, gfxd_range range, gfxd_error *err);

typedef struct {
    /* Is given the temporary file, which it may also read. It returns as cli_write_file does. */
    int (*fill)(const void *context, int fd, gfxd_error *err);
    const void *context;
    mode_t mode; /* to create it with */
} cli_content;

/* The same for any content. */
int cli_write_content(int folder, const char *path, cli_content content, gfxd_error *err);

/* In turn. Says that it cannot `action` the path, for the errno value `failure`, and ends the walk. */
void cli_give_up_writing(cli_run *run, const char *action, const char *path, int failure);

#endif
