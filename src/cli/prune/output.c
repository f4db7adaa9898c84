/* Writing the pruned file, which gets its name only after it has been read back. */
#include "cli/prune/prune.h"
#include "cli/writer.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

static bool is_standard_stream(const struct stat *file) {
    struct stat stream;
    for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
        if (fstat(fd, &stream) == 0 && stream.st_dev == file->st_dev && stream.st_ino == file->st_ino)
            return true;
    return false;
}

bool cli_prune_may_write(cli_run *run) {
    const char *path = run->options->output, *why = NULL;
    struct stat status;
    const bool exists = stat(path, &status) == 0;
    if (exists && S_ISDIR(status.st_mode))
        why = "it is a directory; -o names the new file";
    else if (strcmp(path, "-") == 0 || (exists && !S_ISREG(status.st_mode)))
        why = "only a regular file can be read back and renamed";
    else if (cli_is_an_input(run, AT_FDCWD, path))
        why = "it is the input, which is never changed";
    else if (exists && is_standard_stream(&status))
        why = "it is open as standard input or output";
    if (why)
        cli_run_fail(run, "cannot write %s: %s", path, why);
    return !why;
}

typedef struct {
    const gfxd_prune_plan *plan;
    const struct stat *input; /* NULL for a stream */
} output;

typedef struct {
    int fd, failure;
} destination;

static bool write_part(void *context, const char *data, size_t size) {
    destination *to = context;
    to->failure = cli_write_all(to->fd, data, size) ? 0 : errno;
    return !to->failure;
}

/* The copy belongs to whoever makes it, and must not run with rights that the input did not give. */
static int keep_mode(int fd, const struct stat *input) {
    struct stat own;
    if (fstat(fd, &own) != 0)
        return errno;
    const mode_t lost = (own.st_uid != input->st_uid ? S_ISUID : 0U) |
                        (own.st_gid != input->st_gid ? S_ISGID : 0U),
                 mode = input->st_mode & ALLPERMS & ~lost;
    if (input->st_mode & lost)
        cli_say(
            "the copy has another owner or group than the input, and so is not set-uid or set-gid for that");
    /* Some file systems have no modes to set. */
    return fchmod(fd, mode) == 0 || errno == EPERM || errno == ENOTSUP ? 0 : errno;
}

static int fill(const void *context, int fd, gfxd_error *err) {
    const output *o = context;
    destination to = {fd};
    if (!gfxd_patchwork_emit(&o->plan->output, write_part, &to, err))
        return to.failure ? to.failure : EIO;
    gfxd_error fault = {0};
    gfxd_source *written = gfxd_source_from_fd(dup(fd), &fault);
    if (!written || !gfxd_prune_verify(o->plan, gfxd_source_range(written), &fault))
        gfxd_fail(err, GFXD_NO_OFFSET, "the copy fails its test when it is read back: %s", fault.what);
    gfxd_source_release(written);
    if (gfxd_failed(err))
        return EIO;
    return o->input ? keep_mode(fd, o->input) : 0;
}

bool cli_prune_write(cli_run *run, const gfxd_prune_plan *plan) {
    const char *input = run->file->path, *path = run->options->output;
    struct stat status;
    const bool has_mode =
        (strcmp(input, "-") == 0 ? fstat(STDIN_FILENO, &status) : stat(input, &status)) == 0 &&
        S_ISREG(status.st_mode);
    const output o = {plan, has_mode ? &status : NULL};
    gfxd_error err = {0};
    const int failure = cli_write_content(
        AT_FDCWD, path, (cli_content){fill, &o, has_mode ? S_IRUSR | S_IWUSR : DEFFILEMODE}, &err);
    if (gfxd_failed(&err))
        cli_run_say_problem(run, input, &(gfxd_problem){.err = &err});
    if (failure)
        cli_run_fail(run, "cannot write %s: %s", path,
                     failure == ENOENT   ? "its folder does not exist"
                     : gfxd_failed(&err) ? "see above"
                                         : strerror(failure));
    return !failure;
}
