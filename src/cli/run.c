#include "cli/run.h"

#include <inttypes.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>

static unsigned available_cores(void) {
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) == 0 ? (unsigned)CPU_COUNT(&cores) : GFXD_MAX_THREADS;
}

static void destroy(cli_run *run) {
    if (run->pool)
        gfxd_ordered_destroy(run->pool);
    cli_files_free(&run->files);
    free(run);
}

cli_run *cli_run_start(const cli_options *options) {
    gfxd_error err = {0};
    cli_run *run = malloc(sizeof *run);
    if (run) {
        memset(run, 0, offsetof(cli_run, console));
        run->options = options;
        cli_console_open(&run->console, options->format == CLI_TEXT ? options->color : CLI_COLOR_NEVER);
        const unsigned threads = options->threads ? options->threads : available_cores();
        run->walk = options->walk;
        run->walk.threads = threads < GFXD_MAX_THREADS ? threads : GFXD_MAX_THREADS;
        run->pool = gfxd_ordered_create(threads, &run->console.out);
        if (run->pool && cli_files_find(&run->files, options->inputs, &err) &&
            cli_selection_prepare(&run->selection, options, &run->walk, &run->files, &err))
            return run;
        destroy(run);
    }
    cli_say("out of memory");
    return NULL;
}

int cli_run_end(cli_run *run) {
    gfxd_ordered_wait(run->pool);
    cli_console_make_way(&run->console);
    const bool cut_short = run->console.out.failed || cli_run_stopped(run);
    const bool found =
        cut_short || (run->images_seen && cli_selection_report(&run->selection) && run->images_taken);
    const bool answered = found && !run->lacks_answer;
    const bool troubled = !cli_console_close(&run->console) || run->troubled;
    destroy(run);
    if (troubled)
        return CLI_EXIT_TROUBLE;
    return answered ? CLI_EXIT_DONE : CLI_EXIT_NO;
}

gfxd_out *cli_run_out(cli_run *run) {
    gfxd_ordered_wait(run->pool);
    return &run->console.out;
}

void cli_run_fail(cli_run *run, const char *format, ...) {
    cli_console_make_way(&run->console);
    run->troubled = true;
    va_list args;
    va_start(args, format);
    cli_say_list(format, args);
    va_end(args);
}

void cli_describe_problem(const char *file, const gfxd_problem *problem, cli_problem_text *description) {
    const char *place = problem->place.text;
    char offset[32] = "";
    if (problem->err->offset != GFXD_NO_OFFSET)
        (void)snprintf(offset, sizeof offset, "%sat 0x%" PRIx64, *place ? " " : "", problem->err->offset);
    (void)snprintf(description->text, sizeof description->text, "%s%s%s: %s%s%s%s",
                   strcmp(file, "-") == 0 ? "standard input" : file,
                   problem->member ? GFXD_MEMBER_SEPARATOR : "", problem->member ? problem->member : "",
                   place, offset, *place || *offset ? ": " : "", problem->err->what);
}

void cli_run_say_problem(cli_run *run, const char *file, const gfxd_problem *problem) {
    if (run->on_damage.visit && !problem->is_warning)
        run->on_damage.visit(run->on_damage.context, file, problem);
    cli_problem_text description;
    cli_describe_problem(file, problem, &description);
    cli_console_make_way(&run->console);
    cli_say("%s", description.text);
}

static gfxd_problem problem_of(const gfxd_image *image, const gfxd_error *err, bool is_warning) {
    return (gfxd_problem){is_warning, image->member, gfxd_image_place(image), err};
}

void cli_run_report(cli_run *run, const gfxd_image *image, const gfxd_error *err) {
    if (!gfxd_failed(err))
        return;
    run->troubled = true;
    const gfxd_problem problem = problem_of(image, err, false);
    if (!image->truncated)
        cli_run_say_problem(run, image->file, &problem);
}

typedef struct {
    cli_run *run;
    cli_wanted wanted;
    cli_image_visitor *visit;
    void *context;
    uint64_t problems;
} walk;

/* Messages are rare, so the walk waits for its turn rather than queueing them. */
static void say_from_walk(cli_run *run, const char *file, gfxd_problem problem) {
    gfxd_ordered_wait(run->pool);
    if (cli_run_stopped(run))
        return;
    run->troubled |= !problem.is_warning;
    cli_run_say_problem(run, file, &problem);
}

static void on_problem(void *context, const gfxd_problem *problem) {
    walk *w = context;
    w->problems += !problem->is_warning;
    say_from_walk(w->run, w->run->file->path, *problem);
}

static bool on_reference(void *context, const char *path) {
    return cli_run_follows(((const walk *)context)->run, path);
}

static bool on_target(void *context, const gfxd_target *target) {
    cli_run *run = ((const walk *)context)->run;
    run->images_seen++;
    return cli_selects_target(&run->selection, target);
}

static void explain_no_code(cli_run *run, const gfxd_image *image) {
    gfxd_error err = {0};
    const bool damaged = gfxd_image_is_spoilt(image);
    if (damaged)
        gfxd_fail(&err, image->range.offset, GFXD_NO_CODE_OBJECT);
    else if (image->kind == GFXD_IMAGE_OTHER && !image->is_text)
        gfxd_fail(&err, GFXD_NO_OFFSET, "nothing to show: the image is not AMD GPU code");
    else
        gfxd_fail(&err, GFXD_NO_OFFSET,
                  "nothing to show: the image is %s, not machine code yet; 'extract' saves it",
                  image->is_text                    ? "source text"
                  : image->kind == GFXD_IMAGE_SPIRV ? "SPIR-V"
                                                    : "LLVM bitcode");
    if (!image->truncated)
        say_from_walk(run, image->file, problem_of(image, &err, !damaged));
}

static bool holds_selected_kernel(cli_run *run, const gfxd_image *image) {
    gfxd_error err = {0};
    const bool selected = cli_selects_image(&run->selection, image, &err);
    if (!selected && gfxd_failed(&err) && !image->truncated)
        say_from_walk(run, image->file, problem_of(image, &err, false));
    return selected;
}

static bool on_image(void *context, gfxd_image *image) {
    const walk *w = context;
    cli_run *run = w->run;
    const uint64_t within = run->file->is_stream ? 0 : image->progress;
    cli_console_progress(&run->console, run->weight_done + within, run->files.weight);
    if (w->wanted == CLI_CODE_OBJECTS && image->kind != GFXD_IMAGE_CODE_OBJECT) {
        run->images_passed++;
        explain_no_code(run, image);
    } else if (w->wanted == CLI_CODE_OBJECTS ||
               ((w->wanted == CLI_ALL_IMAGES || !image->truncated) && holds_selected_kernel(run, image))) {
        run->has_members |= image->member != NULL;
        if (!run->images_taken++ && run->first.visit)
            run->first.visit(run, image, run->first.context);
        w->visit(run, image, w->context);
    }
    return !cli_run_stopped(run);
}

static void walk_file(walk *w, cli_file *file) {
    w->run->file = file;
    cli_file_walk(file, w->run->walk, &(gfxd_visitor){on_target, on_image, on_problem, w, on_reference});
    w->run->weight_done += file->weight;
    cli_console_progress(&w->run->console, w->run->weight_done, w->run->files.weight);
}

void cli_run_walk(cli_run *run, cli_wanted wanted, cli_image_visitor *visit, void *context) {
    size_t next = 0;
    for (size_t argument = 0; argument < run->options->inputs.count && !cli_run_stopped(run); argument++) {
        walk w = {run, wanted, visit, context};
        const uint64_t seen_before = run->images_seen;
        const size_t first = next;
        while (next < run->files.count && run->files.items[next].argument == argument &&
               !cli_run_stopped(run))
            walk_file(&w, &run->files.items[next++]);

        gfxd_error nothing = {0};
        /* A directory that was searched before has no files of its own. */
        if (run->images_seen == seen_before && !w.problems && (next > first || !seen_before)) {
            run->has_input_without_code = true;
            gfxd_fail(&nothing, GFXD_NO_OFFSET, "no GPU code found");
            say_from_walk(run, run->options->inputs.items[argument], (gfxd_problem){true, .err = &nothing});
        }
    }
}

void cli_run_say_if_not_found(cli_run *run, const char *sought) {
    if (run->found || !run->images_taken || run->troubled || run->options->kernels.count)
        return;
    cli_console_make_way(&run->console);
    cli_say("the GPU code has no %s", sought);
}

bool cli_run_is_complete(const cli_run *run) {
    const size_t patterns = run->options->kernels.count;
    bool has_match = !patterns;
    for (size_t i = 0; i < patterns; i++)
        has_match |= atomic_load(&run->selection.kernels[i].matched);
    return !run->troubled && !run->lacks_answer && run->images_taken && has_match;
}

void cli_run_rows_begin(cli_run *run) {
    gfxd_out_flush(cli_run_out(run));
    run->console.skip = 1;
}

void cli_run_rows_end(cli_run *run) {
    gfxd_out *out = cli_run_out(run);
    gfxd_out_flush(out);
    gfxd_out_string(out, run->console.skip ? "]" : "\n]");
    run->console.skip = 0;
}

void cli_run_json_begin(cli_run *run, const char *array) {
    gfxd_out_format(cli_run_out(run), "{\"schema\": %d, \"%s\": [", CLI_JSON_SCHEMA, array);
    cli_run_rows_begin(run);
}

void cli_run_json_close(cli_run *run) {
    gfxd_out *out = cli_run_out(run);
    gfxd_out_string(out, cli_run_is_complete(run) ? "}\n" : ", \"" CLI_JSON_INCOMPLETE "\": true}\n");
}

void cli_run_json_end(cli_run *run) {
    cli_run_rows_end(run);
    cli_run_json_close(run);
}
