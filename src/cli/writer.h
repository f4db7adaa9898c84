/* The one way in which commands write files, and what they may not write over. A file goes under a temporary
 * name and is renamed once it is complete. A symbolic link is judged by the file that it leads to, but it is
 * the link that is replaced.
 *
 * A `path` starts at `folder`, which may be AT_FDCWD. A failure is an errno value or one of the refusals. */
#ifndef GFXD_CLI_WRITER_H
#define GFXD_CLI_WRITER_H

#include "cli/run.h"

enum { CLI_IS_READ = -1, CLI_IS_READ_ONLY = -2, CLI_IS_NOT_REGULAR = -3, CLI_IS_TAKEN = -4 };

const char *cli_failure_text(int failure);

/* Opens a folder for the functions below, and makes it and those above it if need be. Returns -1 with errno
 * set on failure. */
int cli_open_folder(const char *path);

/* Whether the run reads that file by any route, now or later. Ask before writing: it is this that looks ahead
 * for the files that the inputs point to. */
bool cli_is_an_input(cli_run *run, int folder, const char *path);

typedef struct {
    /* Is given the temporary file, which it may also read. It returns as cli_write_content does. */
    int (*fill)(const void *context, int fd, gfxd_error *err);
    const void *context;
    const struct stat *original; /* whose mode a new file gets, or NULL */
    /* What is there is known to be an earlier output, of which a search of its folder makes no use. */
    bool replaces_own_output;
} cli_content;

/* The bytes of `range`, which has to outlive it. */
cli_content cli_content_of(const gfxd_range *range);

/* The failure that writing there is bound to meet, or 0. It spares the work of making the content. */
int cli_check_destination(cli_run *run, const char *path, bool replaces_own_output);

/* Each returns 0 or a failure; if it was reading that failed, `err` says why. */
int cli_write_content(int folder, const char *path, cli_content content, gfxd_error *err);
/* It does not replace a file that this process has written with other bytes. */
int cli_write_file(int folder, const char *path, gfxd_range range, gfxd_error *err);

/* Whether it is a pipe, a character device, or a name for an open file such as /dev/stdout. */
bool cli_is_stream(const char *path);
/* Adds to the end of one. */
int cli_write_stream(const char *path, cli_content content, gfxd_error *err);

/* In turn. Says that it cannot `action` the path, for that failure, and ends the walk. */
void cli_give_up_writing(cli_run *run, const char *action, const char *path, int failure);

#endif
