/* The client that the program is: standard output, messages on standard error, colour and progress. */
#ifndef GFXD_CLI_CONSOLE_H
#define GFXD_CLI_CONSOLE_H

#include "run/client.h"

typedef enum { CLI_COLOR_AUTO, CLI_COLOR_ALWAYS, CLI_COLOR_NEVER } cli_color_mode;

typedef struct {
    gfxd_client client; /* first, so that its functions can find the rest */
    bool pipe_grown;

    pthread_mutex_t lock; /* guards the rest, and the progress line itself */
    bool progress_allowed, progress_shown;
    int64_t next_progress; /* in milliseconds */
} cli_console;

/* It starts without colour. */
void cli_console_open(cli_console *console);
void cli_console_choose_color(cli_console *console, cli_color_mode mode);
void cli_console_close(cli_console *console);

#endif
