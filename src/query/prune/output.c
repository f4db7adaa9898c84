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
    else if (cli_is_an_input(run, AT_FDCWD, path))
        why = "it is the input, which is never changed";
    else if (exists && S_ISREG(status.st_mode) && is_standard_stream(&status))
        why = "it is open as standard input or output";
    else if (strcmp(path, "-") == 0 || cli_is_stream(path))
        why = "only a regular file can be read back and renamed";
    const int failure = why ? 0 : cli_check_destination(run, path, false);
    why = failure ? cli_failure_text(failure) : why;
    if (why)
        cli_run_fail(run, "cannot write %s: %s", path, why);
    return !why;
}

typedef struct {
    int fd, failure;
} destination;

static bool write_part(void *context, const char *data, size_t size) {
    destination *to = context;
    to->failure = cli_write_all(to->fd, data, size) ? 0 : errno;
    return !to->failure;
}

static int fill(const void *context, int fd, gfxd_error *err) {
    const gfxd_prune_plan *plan = context;
    destination to = {fd};
    if (!gfxd_piece_table_emit(&plan->rewrite.output, write_part, &to, err))
        return to.failure ? to.failure : EIO;
    gfxd_error fault = {0};
    gfxd_source *written = gfxd_source_from_fd(dup(fd), &fault);
    if (!written || !gfxd_prune_verify(plan, gfxd_source_range(written), &fault))
        gfxd_fail(err, GFXD_NO_OFFSET, "the copy fails its test when it is read back: %s", fault.what);
    gfxd_source_release(written);
    return gfxd_failed(err) ? EIO : 0;
}

bool cli_prune_write(cli_run *run, const gfxd_prune_plan *plan) {
    const char *input = run->file->path, *path = run->options->output;
    struct stat status;
    const bool has_mode =
        (strcmp(input, "-") == 0 ? fstat(STDIN_FILENO, &status) : stat(input, &status)) == 0 &&
        S_ISREG(status.st_mode);
    gfxd_error err = {0};
    const int failure =
        cli_write_content(AT_FDCWD, path, (cli_content){fill, plan, has_mode ? &status : NULL}, &err);
    if (gfxd_failed(&err))
        cli_run_say_problem(run, input, &(gfxd_problem){.err = &err});
    if (failure)
        cli_run_fail(run, "cannot write %s: %s", path,
                     failure == ENOENT   ? "its folder does not exist"
                     : gfxd_failed(&err) ? "see above"
                                         : cli_failure_text(failure));
    return !failure;
}
