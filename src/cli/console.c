#include "cli/console.h"

#include "base/escape.h"
#include "base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <time.h>
#include <unistd.h>

enum { FIRST_PROGRESS_MS = 400, PROGRESS_STEP_MS = 100, PIPE_SIZE = 1 << 20, SMALL_WRITE = 32 << 10 };

bool cli_write_all(int fd, const char *data, size_t size) {
    while (size) {
        const ssize_t written = write(fd, data, size);
        if (written >= 0) {
            data += written;
            size -= (size_t)written;
        } else if (errno == EAGAIN) { /* whoever shares the descriptor has made it non-blocking */
            poll(&(struct pollfd){.fd = fd, .events = POLLOUT}, 1, -1);
        } else if (errno != EINTR) {
            return false;
        }
    }
    return true;
}

/* glibc's fclose succeeds when it loses the text. */
bool cli_close_memory_stream(FILE *stream, char *const *text) {
    const bool is_whole = !ferror(stream);
    return fclose(stream) == 0 && is_whole && *text;
}

static int64_t milliseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

static bool write_to_stderr(void *context, const char *data, size_t size) {
    (void)context;
    return cli_write_all(STDERR_FILENO, data, size);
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

void cli_console_progress(cli_console *console, uint64_t done, uint64_t total) {
    pthread_mutex_lock(&console->lock);
    if (console->progress_allowed && total && milliseconds() >= console->next_progress) {
        console->next_progress = milliseconds() + PROGRESS_STEP_MS;
        console->progress_shown = true;
        /* The cursor goes back, so that whatever else reaches the terminal writes over this. */
        (void)fprintf(stderr, "gfxdump: %.0f%% of %.0f MB\033[K\r", 100.0 * (double)done / (double)total,
                      (double)total / 1e6);
    }
    pthread_mutex_unlock(&console->lock);
}

static bool write_to_stdout(void *context, const char *data, size_t size) {
    cli_console *console = context;
    if (console->width)
        hide_progress(console, true);
#ifdef F_SETPIPE_SZ
    /* A larger pipe means fewer switches to its reader. It fails harmlessly on anything else. */
    if (size > SMALL_WRITE && !console->pipe_grown) {
        fcntl(STDOUT_FILENO, F_SETPIPE_SZ, PIPE_SIZE);
        console->pipe_grown = true;
    }
#endif
    const size_t skip = console->skip < size ? console->skip : size;
    const gfxd_text heading = console->heading;
    console->skip -= skip;
    console->heading.size = 0;
    const int64_t start = milliseconds();
    if (!cli_write_all(STDOUT_FILENO, heading.data, heading.size) ||
        !cli_write_all(STDOUT_FILENO, data + skip, size - skip))
        console->write_error = errno;
    if (milliseconds() - start > FIRST_PROGRESS_MS) { /* a pager is waiting for its user */
        pthread_mutex_lock(&console->lock);
        console->next_progress = milliseconds() + FIRST_PROGRESS_MS;
        pthread_mutex_unlock(&console->lock);
    }
    return !console->write_error || (console->write_error == EPIPE && console->outlasts_reader);
}

static size_t terminal_width(void) {
    struct winsize size;
    if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) != 0)
        return 0;
    return size.ws_col ? size.ws_col : 80;
}

void cli_console_open(cli_console *console, cli_color_mode color) {
    const char *no_color = getenv("NO_COLOR"), *term = getenv("TERM");
    const bool dumb = term && strcmp(term, "dumb") == 0;
    memset(console, 0, offsetof(cli_console, buffer));
    console->out = gfxd_out_make(console->buffer, sizeof console->buffer, write_to_stdout, console);
    console->width = terminal_width();
    console->color = color == CLI_COLOR_ALWAYS ||
                     (color == CLI_COLOR_AUTO && console->width && !dumb && !(no_color && *no_color));
    pthread_mutex_init(&console->lock, NULL);
    console->progress_allowed = !dumb && isatty(STDERR_FILENO);
    console->next_progress = milliseconds() + FIRST_PROGRESS_MS;
}

void cli_console_make_way(cli_console *console) {
    gfxd_out_flush(&console->out);
    hide_progress(console, false);
}

bool cli_console_close(cli_console *console) {
    cli_console_make_way(console);
    pthread_mutex_destroy(&console->lock);
    if (!console->write_error || console->write_error == EPIPE)
        return true;
    cli_say("cannot write the output: %s", strerror(console->write_error));
    return false;
}

void cli_say_list(const char *format, va_list args) {
    char message[2 * GFXD_OUT_RESERVE_MAX], buffer[2 * GFXD_OUT_RESERVE_MAX];
    (void)vsnprintf(message, sizeof message, format, args);
    gfxd_out out = gfxd_out_make(buffer, sizeof buffer, write_to_stderr, NULL);
    gfxd_out_string(&out, "gfxdump: ");
    gfxd_out_printable(&out, gfxd_text_of(message));
    gfxd_out_char(&out, '\n');
    gfxd_out_flush(&out);
}

void cli_say(const char *format, ...) {
    va_list args;
    va_start(args, format);
    cli_say_list(format, args);
    va_end(args);
}
