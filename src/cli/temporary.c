#include "cli/temporary.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

/* While it is CHANGING, the writer is making, renaming or removing the file, and a signal is left to it. */
enum { ABSENT, CHANGING, PRESENT, DYING };

static atomic_int state, caught;
static int temporary_folder;
static char temporary_path[PATH_MAX];

/* Returns only if another has the file in hand. That one then ends the program. */
static void die_if_settled(int number) {
    int before = state;
    do {
        if (before == CHANGING || before == DYING)
            return;
    } while (!atomic_compare_exchange_weak(&state, &before, DYING));
    if (before == PRESENT)
        unlinkat(temporary_folder, temporary_path, 0);
    sigset_t only;
    sigemptyset(&only);
    sigaddset(&only, number);
    sigaction(number, &(struct sigaction){.sa_handler = SIG_DFL}, NULL);
    pthread_sigmask(SIG_UNBLOCK, &only, NULL);
    (void)raise(number);
    _exit(128 + number); /* the first process of a container is spared its own signals */
}

static void on_signal(int number) {
    caught = number;
    die_if_settled(number);
}

static bool ends_a_program(int number) {
    return number != SIGCHLD && number != SIGCONT && number != SIGTSTP && number != SIGTTIN &&
           number != SIGTTOU && number != SIGURG && number != SIGWINCH;
}

/* One that is ignored, as under nohup, stays so. */
static void catch_signals(void) {
    static bool is_done;
    for (int number = 1; !is_done && number < NSIG; number++) {
        struct sigaction before;
        if (ends_a_program(number) && sigaction(number, NULL, &before) == 0 && before.sa_handler == SIG_DFL)
            sigaction(number, &(struct sigaction){.sa_handler = on_signal, .sa_flags = SA_RESTART}, NULL);
    }
    is_done = true;
}

static void begin_change(int from) {
    if (!atomic_compare_exchange_strong(&state, &from, CHANGING))
        for (;;) /* another thread is ending the program */
            pause();
}

static void end_change(int to) {
    state = to;
    if (caught)
        die_if_settled(caught);
}

/* Renaming cannot leave a file system, so it is in the same folder. */
int cli_temporary_open(int folder, const char *path, mode_t mode) {
    const char *slash = strrchr(path, '/');
    const int above = slash ? (int)(slash + 1 - path) : 0;
    catch_signals();
    begin_change(ABSENT);
    temporary_folder = folder;
    int fd = -1;
    errno = EEXIST;
    for (unsigned attempt = 0; fd < 0 && errno == EEXIST; attempt++) {
        if (snprintf(temporary_path, PATH_MAX, "%.*s.gfxdump-%u.part", above, path, attempt) >= PATH_MAX)
            errno = ENAMETOOLONG;
        else
            fd = openat(folder, temporary_path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, mode);
    }
    end_change(fd < 0 ? ABSENT : PRESENT);
    return fd;
}

int cli_temporary_rename(const char *path) {
    begin_change(PRESENT);
    const int failure = renameat(temporary_folder, temporary_path, temporary_folder, path) == 0 ? 0 : errno;
    if (failure)
        unlinkat(temporary_folder, temporary_path, 0);
    end_change(ABSENT);
    return failure;
}

void cli_temporary_remove(void) {
    begin_change(PRESENT);
    unlinkat(temporary_folder, temporary_path, 0);
    end_change(ABSENT);
}
