#include "query/prune/output.h"

#include "base/files.h"
#include "run/writer.h"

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

bool gfxd_prune_may_write(gfxd_run *run, const char *path) {
    const char *why = NULL;
    struct stat status;
    const bool exists = stat(path, &status) == 0;
    if (exists && S_ISDIR(status.st_mode))
        why = "it is a directory; -o names the new file";
    else if (gfxd_is_an_input(run, AT_FDCWD, path))
        why = "it is the input, which is never changed";
    else if (exists && S_ISREG(status.st_mode) && is_standard_stream(&status))
        why = "it is open as standard input or output";
    else if (strcmp(path, "-") == 0 || gfxd_is_stream(path))
        why = "only a regular file can be read back and renamed";
    const int failure = why ? 0 : gfxd_check_destination(run, path, false);
    why = failure ? gfxd_failure_text(failure) : why;
    if (why)
        gfxd_run_fail(run, "cannot write %s: %s", path, why);
    return !why;
}

typedef struct {
    int fd, failure;
} destination;

static bool write_part(void *context, const char *data, size_t size) {
    destination *to = context;
    to->failure = gfxd_write_all(to->fd, data, size) ? 0 : errno;
    return !to->failure;
}

/* Nothing is walked here, so the client has to be asked. With no total, it has no progress to show. */
static bool is_stopped(gfxd_run *run) {
    if (!run->client->progress(run->client, 0, 0))
        gfxd_run_stop(run);
    return gfxd_run_stopped(run);
}

typedef struct {
    gfxd_run *run;
    const gfxd_prune_plan *plan;
} pruning;

static int fill(const void *context, int fd, gfxd_error *err) {
    const pruning *p = context;
    const gfxd_prune_plan *plan = p->plan;
    destination to = {fd};
    if (!gfxd_piece_table_emit(&plan->rewrite.output, write_part, &to, err))
        return to.failure ? to.failure : EIO;
    gfxd_error fault = {0};
    gfxd_source *written = gfxd_source_from_fd(dup(fd), &fault);
    if (!written || !gfxd_prune_verify(plan, gfxd_source_range(written), &fault))
        gfxd_fail(err, GFXD_NO_OFFSET, "the copy fails its test when it is read back: %s", fault.what);
    gfxd_source_release(written);
    if (gfxd_failed(err))
        return EIO;
    return is_stopped(p->run) ? ECANCELED : 0;
}

bool gfxd_prune_write(gfxd_run *run, const gfxd_prune_plan *plan, const char *path) {
    const char *input = run->file->path;
    const gfxd_inputs *inputs = &run->scope->inputs;
    const bool is_buffer = inputs->buffers && inputs->buffers[0]; /* whose name is not a path */
    struct stat status;
    const bool has_mode =
        !is_buffer && (strcmp(input, "-") == 0 ? fstat(STDIN_FILENO, &status) : stat(input, &status)) == 0 &&
        S_ISREG(status.st_mode);
    gfxd_error err = {0};
    const pruning p = {run, plan};
    const gfxd_content content = {fill, &p, has_mode ? &status : NULL};
    const int failure = is_stopped(run) ? ECANCELED : gfxd_write_content(run, AT_FDCWD, path, content, &err);
    if (gfxd_failed(&err))
        gfxd_run_say_problem(run, input, &(gfxd_problem){.err = &err});
    if (failure)
        gfxd_run_fail(run, "cannot write %s: %s", path,
                      failure == ENOENT   ? "its folder does not exist"
                      : gfxd_failed(&err) ? "see above"
                                          : gfxd_failure_text(failure));
    return !failure;
}
