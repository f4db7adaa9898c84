/* `kernels`: rows are written as they are found, unless they have to be sorted first. */
#include "base/number.h"
#include "cli/commands.h"
#include "cli/job.h"
#include "cli/kernels/arguments.h"
#include "cli/kernels/launch.h"
#include "cli/kernels/row.h"
#include "program/kernel_sizes.h"

#include <stdlib.h>

typedef struct {
    const cli_kernel_row *row;
    cli_cell key;
    size_t position; /* in the input, which settles ties */
} ranked_row;

typedef struct {
    cli_kernel_table table;
    cli_kernel_order order;
    gfxd_arena arena;
    ranked_row *rows;
    size_t count;
} listing;

static gfxd_kernel_list selected_kernels(cli_job *job) {
    gfxd_kernel_list kernels = gfxd_kernels_load_sized(&job->elf, &job->err);
    size_t kept = 0;
    for (size_t i = 0; i < kernels.count; i++) {
        if (!cli_run_selects(job->run, kernels.items[i].name))
            continue;
        if (job->run->options->args)
            cli_arguments_check(&kernels.items[i], &job->err);
        kernels.items[kept++] = kernels.items[i];
    }
    job->found = kept != 0;
    return (gfxd_kernel_list){kernels.items, kept};
}

typedef struct {
    gfxd_kernel_list kernels;
    const gfxd_mix **mixes; /* one for each kernel, or NULL */
} finding;

static void find_kernels(cli_job *job, gfxd_out *out) {
    (void)out;
    finding *found = job->result = gfxd_arena_alloc(&job->elf.arena, 1, sizeof *found, &job->err);
    if (!found)
        return;
    const gfxd_kernel_list kernels = selected_kernels(job);
    cli_find_launches(job, kernels);
    *found = (finding){
        kernels, job->run->options->shows_mix ? gfxd_kernel_mixes(&job->elf, kernels, &job->err) : NULL};
}

static void say_faults(cli_job *job) {
    const finding *found = job->result;
    if (found)
        cli_say_launch_fault(job, found->kernels);
}

/* Where the user has asked about one kernel, or there is only one. */
static bool is_about_one(const cli_job *job, gfxd_kernel_list kernels) {
    const cli_options *options = job->run->options;
    return options->kernels.count || options->top == 1 ||
           (kernels.count == 1 && job->image->range.size == job->run->files.weight);
}

static void write_kernels(cli_job *job, gfxd_out *out) {
    const listing *l = job->context;
    find_kernels(job, out);
    const finding *found = job->result;
    if (!found)
        return;
    const gfxd_kernel_list kernels = found->kernels;
    cli_cell origin[CLI_ORIGIN_COUNT];
    cli_origin_fill(job->run, job->image, origin);
    cli_kernel_row row = {origin, .shows_next_step = is_about_one(job, kernels)};
    for (size_t i = 0; i < kernels.count; i++) {
        row.kernel = kernels.items[i];
        row.mix = found->mixes ? found->mixes[i] : NULL;
        cli_kernel_row_write(&l->table, out, &row);
    }
}

/* Rows keep copies and not the image, which would hold its file open. */
static void keep_kernels(cli_job *job) {
    listing *l = job->context;
    const finding *found = job->result;
    cli_cell *origin = gfxd_arena_alloc(&l->arena, CLI_ORIGIN_COUNT, sizeof *origin, &job->err);
    if (!found || !origin)
        return;
    say_faults(job);
    const gfxd_kernel_list *kernels = &found->kernels;
    cli_origin_fill(job->run, job->image, origin);
    for (cli_cell *cell = origin; cell < origin + CLI_ORIGIN_COUNT; cell++)
        if (cell->kind == CLI_CELL_TEXT)
            cell->text = gfxd_text_copy(cell->text, &l->arena, &job->err);
    for (size_t i = 0; i < kernels->count; i++) {
        cli_kernel_row *row = gfxd_arena_alloc(&l->arena, 1, sizeof *row, &job->err);
        ranked_row *rows = gfxd_arena_grow(&l->arena, l->rows, l->count, sizeof *rows, &job->err);
        if (!row || !rows)
            return;
        *row = (cli_kernel_row){origin, kernels->items[i], is_about_one(job, *kernels)};
        row->kernel.name = gfxd_text_copy(row->kernel.name, &l->arena, &job->err);
        if (job->run->options->args)
            row->kernel.args = gfxd_text_copy(row->kernel.args, &l->arena, &job->err);
        if (found->mixes && found->mixes[i])
            row->mix = gfxd_mix_copy(found->mixes[i], &l->arena, &job->err);
        rows[l->count] = (ranked_row){
            row, cli_kernel_order_key(job->run->options, l->order, row, &l->arena, &job->err), l->count};
        l->rows = rows;
        l->count++;
    }
}

/* Numbers go down, text goes up, and what is unknown comes last. */
static int compare_rows(const void *left, const void *right) {
    const ranked_row *a = left, *b = right;
    int order = (a->key.kind == CLI_CELL_NULL) - (b->key.kind == CLI_CELL_NULL);
    if (!order && a->key.kind == CLI_CELL_TEXT)
        order = strcmp(a->key.text.data, b->key.text.data);
    else if (!order && a->key.kind != CLI_CELL_NULL)
        order = gfxd_compare(b->key.number, a->key.number);
    return order ? order : gfxd_compare(a->position, b->position);
}

static void write_sorted(cli_run *run, listing *l) {
    cli_run_jobs(run, (cli_work){find_kernels, keep_kernels, l, CLI_CODE_OBJECTS, "kernels"});
    if (l->count)
        qsort(l->rows, l->count, sizeof *l->rows, compare_rows);
    if (run->options->top && run->options->top < l->count)
        l->count = (size_t)run->options->top;
    for (size_t i = 0; i < l->count; i++)
        cli_kernel_row_measure(&l->table, l->rows[i].row);
    cli_table_begin(&l->table.rows);
    gfxd_out *out = cli_run_out(run);
    for (size_t i = 0; i < l->count && !out->failed; i++)
        cli_kernel_row_write(&l->table, out, l->rows[i].row);
}

int cli_kernels(const cli_options *options) {
    listing l = {.count = 0};
    if (!cli_kernel_order_parse(options->sort ? options->sort : "code_bytes", &l.order))
        return CLI_EXIT_TROUBLE;
    cli_run *run = cli_run_start(options);
    if (!run)
        return CLI_EXIT_TROUBLE;
    cli_kernel_table_init(&l.table, run);
    if (options->sort || options->top) {
        write_sorted(run, &l);
    } else {
        cli_table_begin(&l.table.rows);
        cli_run_jobs(run, (cli_work){write_kernels, say_faults, &l, CLI_CODE_OBJECTS, "kernels"});
    }
    cli_table_end(&l.table.rows);
    gfxd_arena_free(&l.arena);
    return cli_run_end(run);
}
