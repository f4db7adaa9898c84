/* The file that an output is written to before it gets its name. A signal that ends the program removes it
 * first, whichever thread takes that signal. There is one at a time. */
#ifndef GFXD_CLI_TEMPORARY_H
#define GFXD_CLI_TEMPORARY_H

#include <sys/types.h>

/* Makes it beside `path`, which starts at `folder`. Returns its descriptor, or -1 with errno set. */
int cli_temporary_open(int folder, const char *path, mode_t mode);
/* Gives it that path, or else removes it and returns an errno value. */
int cli_temporary_rename(const char *path);
void cli_temporary_remove(void);

#endif
