/* Standard output and standard error: large writes, messages, colour and progress. */
#ifndef GFXD_CLI_CONSOLE_H
#define GFXD_CLI_CONSOLE_H

#include "base/out.h"
#include "base/reader.h"
#include "cli/options.h"

#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>

#define CLI_BOLD "\033[1m"
#define CLI_DIM "\033[2m"
#define CLI_RED "\033[1;31m"
#define CLI_GREEN "\033[32m"
#define CLI_YELLOW "\033[33m"
#define CLI_CYAN "\033[36m"
#define CLI_PLAIN "\033[0m"

typedef struct {
    gfxd_out out;
    bool color;
    size_t width; /* of the terminal that standard output is; 0 if it is none */
    /* What the next output is to be preceded by, and how many of its bytes are to be dropped. They let
     * workers write rows without knowing which will be the first. */
    gfxd_text heading;
    size_t skip;
    int write_error;      /* an errno value */
    bool outlasts_reader; /* the work goes on when a pipe is closed, since the exit code is a verdict */
    bool pipe_grown;

    pthread_mutex_t lock; /* guards the rest, and the progress line itself */
    bool progress_allowed, progress_shown;
    int64_t next_progress; /* in milliseconds */
    char buffer[256 << 10];
} cli_console;

void cli_console_open(cli_console *console, cli_color_mode color);
/* Flushes. Returns false, after a message, if output was lost other than to a closed pipe. */
bool cli_console_close(cli_console *console);

/* Shows how far the work is, if it has lasted and standard error is a terminal. From any thread. */
void cli_console_progress(cli_console *console, uint64_t done, uint64_t total);
/* Flushes the output and takes the progress line away, so that a message may follow. */
void cli_console_make_way(cli_console *console);

/* Writes "gfxdump: ", the message made printable, and a line end to standard error. */
void cli_say(const char *format, ...) GFXD_PRINTF(1, 2);
void cli_say_list(const char *format, va_list args) GFXD_PRINTF(1, 0);

/* Writes all of `data`, or returns false with errno set. */
bool cli_write_all(int fd, const char *data, size_t size);
/* For one from open_memstream. Returns whether `*text` has all that was written. */
bool cli_close_memory_stream(FILE *stream, char *const *text);

#endif
