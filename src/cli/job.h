/* The usual shape of a command: one task for each code object. */
#ifndef GFXD_CLI_JOB_H
#define GFXD_CLI_JOB_H

#include "cli/run.h"
#include "elf/elf.h"

typedef struct cli_job cli_job;

typedef struct {
    /* On any thread, with the ELF file open, or as much of it as could be read. */
    void (*work)(cli_job *job, gfxd_out *out);
    /* In turn, before the job's error is reported and its ELF file is closed. May be NULL. */
    void (*finish)(cli_job *job);
    void *context;
    cli_wanted wanted;  /* for an image that is no code object, the ELF file is empty */
    const char *sought; /* as in "kernels", to say that no job found any; or NULL */
} cli_work;

struct cli_job {
    cli_run *run;
    const cli_work *kind;
    void *context;
    gfxd_image *image;
    const cli_file *file;
    gfxd_elf elf;
    gfxd_error err;
    bool found;   /* something of what is sought */
    void *result; /* from `work` to `finish`, in the ELF file's arena */
};

/* Walks the inputs, and returns when every job has finished. */
void cli_run_jobs(cli_run *run, cli_work work);

#endif
