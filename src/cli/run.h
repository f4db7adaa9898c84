/* What all commands share: the walk over the inputs, ordered tasks, messages and the exit code.
 *
 * Output and messages come from one place at a time. That is a task's `finish`; or the starting thread, once
 * cli_run_out has returned and until it submits again. Functions marked "in turn" are for those places. */
#ifndef GFXD_CLI_RUN_H
#define GFXD_CLI_RUN_H

#include "base/ordered.h"
#include "cli/console.h"
#include "cli/selection.h"
#include "container/image.h"

typedef struct cli_run cli_run;

/* On the starting thread. It retains the image if a task is to use it. */
typedef void cli_image_visitor(cli_run *run, gfxd_image *image, void *context);

/* Is shown the first image before the command is. */
typedef struct {
    cli_image_visitor *visit;
    void *context;
} cli_first_visitor;

/* In turn. */
typedef struct {
    void (*visit)(void *context, const char *file, const gfxd_problem *problem);
    void *context;
} cli_damage_visitor;

struct cli_run {
    const cli_options *options;
    gfxd_walk_options walk;
    cli_files files;
    const cli_file *file; /* the one being walked */
    cli_selection selection;
    gfxd_ordered *pool;
    uint64_t weight_done;
    uint64_t images_seen;   /* selected or not */
    uint64_t images_taken;  /* by the command */
    uint64_t images_passed; /* selected, but of no use to the command */
    bool found;             /* by a job */
    bool has_members;       /* an image that was taken is inside an archive */
    bool has_input_without_code;
    bool troubled;
    bool lacks_answer; /* for a reason of the command's own, which it has given; the exit code is 1 */
    cli_first_visitor first;
    cli_damage_visitor on_damage;
    cli_console console;
};

/* NULL, after a message, if there is no memory. `options` outlives the run. */
cli_run *cli_run_start(const cli_options *options);
/* Waits for the tasks, says what matched nothing, frees the run and returns the exit code. */
int cli_run_end(cli_run *run);

typedef enum {
    CLI_WHOLE_IMAGES, /* of any kind, but not truncated ones; with -k, those that hold such a kernel */
    CLI_ALL_IMAGES,   /* the same, with the truncated ones */
    CLI_CODE_OBJECTS, /* even truncated ones; each other image gets a message */
} cli_wanted;

/* Visits the images that -t selects, and reports the inputs' problems in order with the tasks' output. */
void cli_run_walk(cli_run *run, cli_wanted wanted, cli_image_visitor *visit, void *context);

/* Whether to read a file that the present one points to. */
static inline bool cli_run_follows(const cli_run *run, const char *path) {
    return cli_files_follow(&run->files, run->file, path);
}

/* From the starting thread, any number for each image. */
static inline void cli_run_submit(cli_run *run, gfxd_task task) {
    gfxd_ordered_submit(run->pool, task);
}

/* Whether the output is gone, so that further work would be wasted. From any thread. */
static inline bool cli_run_stopped(const cli_run *run) {
    return gfxd_ordered_failed(run->pool);
}

/* Ends the walk early. What has matched nothing by then is not spoken of. */
static inline void cli_run_stop(cli_run *run) {
    gfxd_ordered_give_up(run->pool);
}

/* Whether -k selects this name, which is as in the file and has a NUL after it. From any thread. */
static inline bool cli_run_selects(cli_run *run, gfxd_text name) {
    return cli_selects_kernel(&run->selection, name);
}

static inline bool cli_run_has_several_files(const cli_run *run) {
    return run->files.count > 1 || (run->files.count && run->files.items[0].searched);
}

/* What tells the image's library from the others in a table. */
static inline const char *cli_run_name_of(const cli_run *run, const gfxd_image *image) {
    return image->member && !cli_run_has_several_files(run) ? image->member : image->label;
}

/* Waits for all tasks, and gives the starting thread the output. */
gfxd_out *cli_run_out(cli_run *run);

/* In turn. If `err` has failed, reports it at the image's place and makes the exit code 2. A truncated image
 * has been reported by the walk, so what follows from that is left unsaid. */
void cli_run_report(cli_run *run, const gfxd_image *image, const gfxd_error *err);
/* In turn. Only says it: the exit code is left as it is. */
void cli_run_say_problem(cli_run *run, const char *file, const gfxd_problem *problem);
/* As in "lib.a!a.o: bundle 0, gfx90a at 0x40: the cause", cut to fit. */
typedef struct {
    char text[2 * GFXD_OUT_RESERVE_MAX];
} cli_problem_text;
void cli_describe_problem(const char *file, const gfxd_problem *problem, cli_problem_text *description);
/* In turn. Any other message that makes the exit code 2. */
void cli_run_fail(cli_run *run, const char *format, ...) GFXD_PRINTF(2, 3);

/* After the walk. Says that there are no `sought`, as in "kernels", unless some other message explains it. */
void cli_run_say_if_not_found(cli_run *run, const char *sought);

/* After the walk. Whether all input was read and the command found something in it to work on. If not, the
 * exit code will not be 0, and the output must not pass for a clean result. */
bool cli_run_is_complete(const cli_run *run);

/* Of every JSON document, and so of the baselines that `diff` reads. */
enum { CLI_JSON_SCHEMA = 1 };
/* The key that only the document of a failed run has. */
#define CLI_JSON_INCOMPLETE "incomplete"

/* Around the rows of {"schema": 1, "ARRAY": [...]}, from the starting thread. Every row is to start with
 * CLI_JSON_ROW, whose comma is dropped from the first. */
#define CLI_JSON_ROW ",\n"
void cli_run_json_begin(cli_run *run, const char *array);
void cli_run_json_end(cli_run *run);
/* The same for any other array: after its opening bracket, and in place of its closing one. */
void cli_run_rows_begin(cli_run *run);
void cli_run_rows_end(cli_run *run);
/* Ends a document that has more members after its rows. */
void cli_run_json_close(cli_run *run);

#endif
