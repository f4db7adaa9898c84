#include "cli/job.h"

#include <stdlib.h>

static void run_job(void *argument, gfxd_out *out, unsigned worker) {
    (void)worker;
    cli_job *job = argument;
    gfxd_image_open_elf(job->image, &job->elf, &job->err);
    job->kind->work(job, out);
}

static void finish_job(void *argument, gfxd_out *out) {
    cli_job *job = argument;
    if (job->kind->finish)
        job->kind->finish(job);
    job->run->found |= job->found;
    if (!out->failed)
        cli_run_report(job->run, job->image, &job->err);
    gfxd_elf_close(&job->elf);
    gfxd_image_release(job->image);
    free(job);
}

static void submit_job(cli_run *run, gfxd_image *image, void *context) {
    const cli_work *kind = context;
    cli_job *job = malloc(sizeof *job);
    if (!job) {
        cli_run_out(run);
        cli_run_fail(run, "%s: out of memory", image->file);
        return;
    }
    *job = (cli_job){run, kind, kind->context, gfxd_image_retain(image), run->file};
    cli_run_submit(run, (gfxd_task){run_job, finish_job, job});
}

void cli_run_jobs(cli_run *run, cli_work work) {
    cli_run_walk(run, work.wanted, submit_job, &work);
    cli_run_out(run);
    if (work.sought)
        cli_run_say_if_not_found(run, work.sought);
}
