#include "cli/writer.h"

#include "base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

enum { COPY_SIZE = 256 << 10 };

int cli_open_folder(const char *path) {
    char part[PATH_MAX];
    if ((size_t)snprintf(part, sizeof part, "%s/", path) >= sizeof part) {
        errno = ENAMETOOLONG;
        return -1;
    }
    for (char *slash = strchr(part + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        if (mkdir(part, 0777) != 0 && errno != EEXIST)
            return -1;
        *slash = '/';
    }
    return open(path, O_PATH | O_DIRECTORY | O_CLOEXEC);
}

bool cli_is_an_input(const cli_run *run, int folder, const char *path) {
    struct stat status;
    return fstatat(folder, path, &status, 0) == 0 && cli_files_include(&run->files, &status);
}

static int copy(const void *context, int fd, gfxd_error *err) {
    const gfxd_range range = *(const gfxd_range *)context;
    char buffer[COPY_SIZE];
    for (uint64_t done = 0; done < range.size; done += COPY_SIZE) {
        const gfxd_reader part = gfxd_range_head(gfxd_range_from(range, done), buffer, COPY_SIZE, err);
        if (!part.size)
            return EIO;
        if (!cli_write_all(fd, (const char *)part.data, part.size))
            return errno;
    }
    return 0;
}

/* The temporary file is beside the final one, since renaming cannot leave a file system. */
static int write_whole(int folder, const char *path, cli_content content, gfxd_error *err) {
    const char *slash = strrchr(path, '/');
    const int above = slash ? (int)(slash + 1 - path) : 0;
    char temporary[PATH_MAX];
    int fd = -1;
    for (unsigned attempt = 0; fd < 0; attempt++) {
        if (snprintf(temporary, sizeof temporary, "%.*s.gfxdump-%u.part", above, path, attempt) >= PATH_MAX)
            return ENAMETOOLONG;
        fd = openat(folder, temporary, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, content.mode);
        if (fd < 0 && errno != EEXIST)
            return errno;
    }
    int failure = content.fill(content.context, fd, err);
    if (close(fd) != 0 && !failure)
        failure = errno;
    if (!failure && renameat(folder, temporary, folder, path) != 0)
        failure = errno;
    if (failure)
        unlinkat(folder, temporary, 0);
    return failure;
}

/* An interrupt waits until there is no temporary file. */
int cli_write_content(int folder, const char *path, cli_content content, gfxd_error *err) {
    sigset_t held, before;
    sigemptyset(&held);
    sigaddset(&held, SIGINT);
    sigaddset(&held, SIGTERM);
    sigaddset(&held, SIGHUP);
    pthread_sigmask(SIG_BLOCK, &held, &before);
    const int failure = write_whole(folder, path, content, err);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return failure;
}

int cli_write_named_file(const char *path, gfxd_range range, gfxd_error *err) {
    struct stat status;
    const bool is_descriptor =
        gfxd_text_starts(gfxd_text_of(path), "/dev/std"); /* a link, perhaps to a file */
    if (!is_descriptor && (stat(path, &status) != 0 || S_ISREG(status.st_mode)))
        return cli_write_file(AT_FDCWD, path, range, err);
    const int fd = open(path, O_WRONLY | O_APPEND | O_CLOEXEC);
    if (fd < 0)
        return errno;
    const int failure = copy(&range, fd, err);
    return close(fd) != 0 && !failure ? errno : failure;
}

int cli_write_file(int folder, const char *path, gfxd_range range, gfxd_error *err) {
    return cli_write_content(folder, path, (cli_content){copy, &range, 0666}, err);
}

void cli_give_up_writing(cli_run *run, const char *action, const char *path, int failure) {
    cli_run_fail(run, "cannot %s %s: %s; stopping there", action, path, strerror(failure));
    cli_run_stop(run);
}
