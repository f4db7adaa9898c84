#include "cli/writer.h"

#include "base/text.h"
#include "cli/permissions.h"
#include "cli/reads.h"
#include "cli/temporary.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <linux/magic.h>
#include <stdio.h>
#include <sys/vfs.h>
#include <unistd.h>

enum { COPY_SIZE = 256 << 10, MOST_LINKS = 40 };

const char *cli_failure_text(int failure) {
    switch (failure) {
    case CLI_IS_READ:
        return "it is an input, which is never changed";
    case CLI_IS_READ_ONLY:
        return "it is read-only";
    case CLI_IS_NOT_REGULAR:
        return "it is not a regular file";
    case CLI_IS_TAKEN:
        return "another image of that name has just been written to it";
    default:
        return strerror(failure);
    }
}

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

bool cli_is_an_input(cli_run *run, int folder, const char *path) {
    struct stat status;
    if (fstatat(folder, path, &status, 0) != 0)
        return false;
    cli_files_note_references(&run->files, run->walk.limits);
    return cli_read_state_of(&status) >= CLI_SEARCHED;
}

/* What is written to a terminal or a socket is not what is read from it. */
static int check_reads(const struct stat *file, bool replaces_own_output) {
    const cli_read_state state =
        S_ISCHR(file->st_mode) || S_ISSOCK(file->st_mode) ? CLI_NOT_READ : cli_read_state_of(file);
    if (state == CLI_MAY_BE_READ)
        return ENOMEM;
    return state == CLI_READ || (state == CLI_SEARCHED && !replaces_own_output) ? CLI_IS_READ : 0;
}

/* Leaves `old` with a mode of 0 if no regular file is there. The owner's bit counts for root too. */
static int check_replacing(int folder, const char *path, bool replaces_own_output, struct stat *old) {
    struct stat name;
    old->st_mode = 0;
    if (fstatat(folder, path, &name, AT_SYMLINK_NOFOLLOW) != 0)
        return errno == ENOENT ? 0 : errno;
    if (!S_ISREG(name.st_mode) && !S_ISLNK(name.st_mode))
        return S_ISDIR(name.st_mode) ? EISDIR : CLI_IS_NOT_REGULAR;
    if (fstatat(folder, path, old, 0) != 0 || !S_ISREG(old->st_mode)) {
        old->st_mode = 0;
        return 0;
    }
    const int failure = check_reads(old, replaces_own_output);
    const bool is_writable =
        (old->st_mode & S_IWUSR) && (faccessat(folder, path, W_OK, AT_EACCESS) == 0 || errno != EACCES);
    return failure || is_writable ? failure : CLI_IS_READ_ONLY;
}

static int check_adding(const char *path, bool replaces_own_output) {
    struct stat status;
    if (stat(path, &status) != 0)
        return 0;
    return S_ISBLK(status.st_mode) ? CLI_IS_NOT_REGULAR : check_reads(&status, replaces_own_output);
}

/* The links to open files are in /proc, where /dev/stdout and /dev/fd lead. */
static bool leads_to_descriptor(const char *path) {
    char at[PATH_MAX], next[PATH_MAX];
    (void)snprintf(at, sizeof at, "%s", path);
    for (unsigned links = 0; links < MOST_LINKS; links++) {
        const ssize_t size = readlink(at, next, sizeof next);
        const char *slash = strrchr(at, '/');
        const size_t above = slash ? (size_t)(slash + 1 - at) : 0;
        at[above] = '\0';
        struct statfs system;
        if (statfs(above ? at : ".", &system) == 0 && system.f_type == PROC_SUPER_MAGIC)
            return true;
        if (size <= 0 || above + (size_t)size >= sizeof at)
            return false;
        const size_t kept = next[0] == '/' ? 0 : above;
        (void)snprintf(at + kept, sizeof at - kept, "%.*s", (int)size, next);
    }
    return false;
}

bool cli_is_stream(const char *path) {
    struct stat status;
    return (stat(path, &status) == 0 && !S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode)) ||
           gfxd_text_starts(gfxd_text_of(path), "/dev/std") || leads_to_descriptor(path);
}

int cli_check_destination(cli_run *run, const char *path, bool replaces_own_output) {
    struct stat old;
    const bool is_there = stat(path, &old) == 0;
    if (is_there && S_ISDIR(old.st_mode))
        return EISDIR;
    if (is_there && S_ISREG(old.st_mode))
        cli_files_note_references(&run->files, run->walk.limits);
    return cli_is_stream(path) ? check_adding(path, replaces_own_output)
                               : check_replacing(AT_FDCWD, path, replaces_own_output, &old);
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

cli_content cli_content_of(const gfxd_range *range) {
    return (cli_content){copy, range};
}

/* A file that is to get a mode of its own is private until it is whole. */
int cli_write_content(int folder, const char *path, cli_content content, gfxd_error *err) {
    struct stat old;
    int failure = check_replacing(folder, path, content.replaces_own_output, &old);
    if (failure)
        return failure;
    const struct stat *model = old.st_mode ? &old : content.original;
    const int fd =
        cli_temporary_open(folder, path, model ? (model->st_mode & S_IRUSR) | S_IWUSR : DEFFILEMODE);
    if (fd < 0)
        return errno;
    failure = content.fill(content.context, fd, err);
    if (!failure && model)
        failure = old.st_mode ? cli_keep_permissions(fd, folder, path, &old) : cli_copy_mode(fd, model);
    if (close(fd) != 0 && !failure)
        failure = errno;
    if (!failure)
        return cli_temporary_rename(path);
    cli_temporary_remove();
    return failure;
}

static bool holds(int folder, const char *path, gfxd_range range, gfxd_error *err) {
    gfxd_source *source = gfxd_source_from_fd(openat(folder, path, O_RDONLY | O_CLOEXEC), err);
    const bool is_same = source && gfxd_range_equal(gfxd_source_range(source), range, err);
    gfxd_source_release(source);
    return is_same;
}

int cli_write_file(int folder, const char *path, gfxd_range range, gfxd_error *err) {
    struct stat file;
    if (fstatat(folder, path, &file, AT_SYMLINK_NOFOLLOW) == 0 && cli_read_state_of(&file) == CLI_WRITTEN)
        return holds(folder, path, range, err) ? 0 : CLI_IS_TAKEN;
    const int failure = cli_write_content(folder, path, cli_content_of(&range), err);
    if (!failure && fstatat(folder, path, &file, AT_SYMLINK_NOFOLLOW) == 0)
        cli_note_read_as(&file, CLI_WRITTEN);
    return failure;
}

int cli_write_stream(const char *path, cli_content content, gfxd_error *err) {
    int failure = check_adding(path, content.replaces_own_output);
    if (failure)
        return failure;
    const int fd = open(path, O_WRONLY | O_APPEND | O_CLOEXEC);
    if (fd < 0)
        return errno;
    failure = content.fill(content.context, fd, err);
    return close(fd) != 0 && !failure ? errno : failure;
}

void cli_give_up_writing(cli_run *run, const char *action, const char *path, int failure) {
    cli_run_fail(run, "cannot %s %s: %s; stopping there", action, path, cli_failure_text(failure));
    cli_run_stop(run);
}
