#include "cli/console.h"

#include "base/escape.h"
#include "base/files.h"
#include "base/text.h"
#include "cli/interrupt.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <time.h>
#include <unistd.h>

enum { FIRST_PROGRESS_MS = 400, PROGRESS_STEP_MS = 100, PIPE_SIZE = 1 << 20, SMALL_WRITE = 32 << 10 };

static int64_t milliseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

static bool write_to_stderr(void *context, const char *data, size_t size) {
    (void)context;
    return gfxd_write_all(STDERR_FILENO, data, size);
}

/* `for_good` is for when the terminal is about to show the output, which is then its own sign of life. */
static void hide_progress(cli_console *console, bool for_good) {
    static const char erase_line[] = "\r\033[K";
    pthread_mutex_lock(&console->lock);
    if (console->progress_shown)
        write_to_stderr(NULL, erase_line, sizeof erase_line - 1);
    console->progress_shown = false;
    console->progress_allowed &= !for_good;
    pthread_mutex_unlock(&console->lock);
}

/* Only if the work has lasted and standard error is a terminal. */
static bool show_progress(gfxd_client *client, uint64_t done, uint64_t total) {
    cli_console *console = (cli_console *)client;
    pthread_mutex_lock(&console->lock);
    if (console->progress_allowed && total && milliseconds() >= console->next_progress) {
        console->next_progress = milliseconds() + PROGRESS_STEP_MS;
        console->progress_shown = true;
        /* The cursor goes back, so that whatever else reaches the terminal writes over this. */
        (void)fprintf(stderr, "gfxdump: %.0f%% of %.0f MB\033[K\r", 100.0 * (double)done / (double)total,
                      (double)total / 1e6);
    }
    pthread_mutex_unlock(&console->lock);
    return true;
}

static int write_to_stdout(gfxd_client *client, const char *data, size_t size) {
    cli_console *console = (cli_console *)client;
    if (client->width)
        hide_progress(console, true);
#ifdef F_SETPIPE_SZ
    /* A larger pipe means fewer switches to its reader. It fails harmlessly on anything else. */
    if (size > SMALL_WRITE && !console->pipe_grown) {
        fcntl(STDOUT_FILENO, F_SETPIPE_SZ, PIPE_SIZE);
        console->pipe_grown = true;
    }
#endif
    const int64_t start = milliseconds();
    const int failure = gfxd_write_all(STDOUT_FILENO, data, size) ? 0 : errno;
    if (milliseconds() - start > FIRST_PROGRESS_MS) { /* a pager is waiting for its user */
        pthread_mutex_lock(&console->lock);
        console->next_progress = milliseconds() + FIRST_PROGRESS_MS;
        pthread_mutex_unlock(&console->lock);
    }
    return failure;
}

static size_t terminal_width(void) {
    struct winsize size;
    if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) != 0)
        return 0;
    return size.ws_col ? size.ws_col : 80;
}

static void say(gfxd_client *client, const gfxd_message *message) {
    char buffer[2 * GFXD_OUT_RESERVE_MAX];
    gfxd_out out = gfxd_out_make(buffer, sizeof buffer, write_to_stderr, NULL);
    hide_progress((cli_console *)client, false);
    gfxd_out_string(&out, "gfxdump: ");
    gfxd_out_printable(&out, gfxd_text_of(message->text));
    gfxd_out_char(&out, '\n');
    gfxd_out_flush(&out);
}

static bool is_dumb_terminal(void) {
    const char *term = getenv("TERM");
    return term && strcmp(term, "dumb") == 0;
}

void cli_console_open(cli_console *console) {
    *console =
        (cli_console){{write_to_stdout, say, show_progress, cli_begin_file_change, cli_end_file_change,
                       terminal_width(), .reads = {PTHREAD_MUTEX_INITIALIZER}, .writes_to_stdout = true},
                      .lock = PTHREAD_MUTEX_INITIALIZER,
                      .progress_allowed = !is_dumb_terminal() && isatty(STDERR_FILENO),
                      .next_progress = milliseconds() + FIRST_PROGRESS_MS};
}

void cli_console_choose_color(cli_console *console, cli_color_mode mode) {
    const char *no_color = getenv("NO_COLOR");
    console->client.color = mode == CLI_COLOR_ALWAYS || (mode == CLI_COLOR_AUTO && console->client.width &&
                                                         !is_dumb_terminal() && !(no_color && *no_color));
}

void cli_console_close(cli_console *console) {
    hide_progress(console, false);
    pthread_mutex_destroy(&console->lock);
    gfxd_reads_free(&console->client.reads);
}
