/* `extract`: each image is written under a temporary name, and renamed once it is whole. */
#include "cli/commands.h"
#include "cli/file_names.h"
#include "cli/objects.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum { COPY_SIZE = 256 << 10 };

typedef struct {
    cli_run *run;
    cli_objects objects;
    cli_file_names names;
    int folder; /* -1 until there is something to put in it */
    char buffer[COPY_SIZE];
} extraction;

/* Makes it, and those above it, if need be. Returns -1 with errno set on failure. */
static int open_folder(const char *path) {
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

/* Returns false with errno set if writing fails, and with `err` set if reading does. */
static bool copy(extraction *x, const gfxd_image *image, int fd, gfxd_error *err) {
    for (uint64_t done = 0; done < image->range.size; done += COPY_SIZE) {
        const size_t size = (size_t)gfxd_range_clip(image->range, done, COPY_SIZE).size;
        if (!gfxd_image_read(image, done, x->buffer, size, err) || !cli_write_all(fd, x->buffer, size))
            return false;
    }
    return true;
}

/* Returns 0 or an errno value. Renaming replaces a link of that name rather than following it. */
static int write_whole(extraction *x, const gfxd_image *image, const char *name, gfxd_error *err) {
    char temporary[32];
    int fd = -1;
    for (unsigned attempt = 0; fd < 0; attempt++) {
        (void)snprintf(temporary, sizeof temporary, ".gfxdump-%u.part", attempt);
        fd = openat(x->folder, temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
        if (fd < 0 && errno != EEXIST)
            return errno;
    }
    errno = EIO;
    int failure = copy(x, image, fd, err) ? 0 : errno;
    if (close(fd) != 0 && !failure)
        failure = errno;
    if (!failure && renameat(x->folder, temporary, x->folder, name) != 0)
        failure = errno;
    if (failure)
        unlinkat(x->folder, temporary, 0);
    return failure;
}

/* An interrupt waits until there is no temporary file. */
static int write_undisturbed(extraction *x, const gfxd_image *image, const char *name, gfxd_error *err) {
    sigset_t held, before;
    sigemptyset(&held);
    sigaddset(&held, SIGINT);
    sigaddset(&held, SIGTERM);
    sigaddset(&held, SIGHUP);
    pthread_sigmask(SIG_BLOCK, &held, &before);
    const int failure = write_whole(x, image, name, err);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return failure;
}

static bool is_an_input(const extraction *x, const char *name) {
    struct stat status;
    return fstatat(x->folder, name, &status, 0) == 0 && cli_files_include(&x->run->files, &status);
}

static void give_up(extraction *x, const char *action, const char *path, int failure) {
    cli_run_fail(x->run, "cannot %s %s: %s; stopping there", action, path, strerror(failure));
    cli_run_stop(x->run);
}

static void extract_image(cli_run *run, gfxd_image *image, void *context) {
    extraction *x = context;
    const char *folder = run->options->output;
    if (x->folder < 0)
        x->folder = open_folder(folder);
    if (x->folder < 0) {
        give_up(x, "use the folder", folder, errno);
        return;
    }
    gfxd_error err = {0};
    const char *name = cli_file_name(&x->names, image, &err);
    while (name && is_an_input(x, name))
        name = cli_file_name(&x->names, image, &err);
    const int failure = name ? write_undisturbed(x, image, name, &err) : 0;
    if (gfxd_failed(&err)) {
        cli_run_report(run, image, &err);
        return;
    }
    char path[PATH_MAX + NAME_MAX + 1];
    (void)snprintf(path, sizeof path, "%s%s%s", folder, gfxd_text_ends(gfxd_text_of(folder), "/") ? "" : "/",
                   name);
    if (failure)
        give_up(x, "write", path, failure);
    else
        cli_objects_row(&x->objects, image, path);
}

int cli_extract(const cli_options *options) {
    cli_run *run = cli_run_start(options);
    if (!run)
        return CLI_EXIT_TROUBLE;
    run->walk.verifies_hashes = true;
    extraction x = {.run = run, .folder = -1};
    cli_objects_begin(&x.objects, run, true);
    cli_run_walk(run, CLI_WHOLE_IMAGES, extract_image, &x);
    cli_objects_end(&x.objects);
    cli_file_names_free(&x.names);
    if (x.folder >= 0)
        close(x.folder);
    return cli_run_end(run);
}
