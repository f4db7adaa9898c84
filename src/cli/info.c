/* `info`: each image is weighed, and those of one library, target and format are added up. */
#include "analysis/weight.h"
#include "base/number.h"
#include "cli/commands.h"
#include "cli/job.h"
#include "cli/table.h"
#include "kernel/kernel.h"

#include <stdio.h>
#include <stdlib.h>

/* From CODE on, in the order of gfxd_use. */
typedef enum { OBJECTS, KERNELS, SIZE, CODE, METADATA, DEBUG, OTHER, AMOUNT_COUNT } amount;

enum { FILE_NAME, MEMBER, TARGET, KIND, VERSION, FIRST_AMOUNT };
enum { PRODUCTS = FIRST_AMOUNT + AMOUNT_COUNT, FORMAT = PRODUCTS + 1, COLUMN_COUNT = FORMAT + 1 };

static const cli_column columns[COLUMN_COUNT] = {
    [FILE_NAME] = {"file", "FILE", CLI_FILE},
    [MEMBER] = {"member"},
    [TARGET] = {"target", "TARGET", CLI_TARGET},
    [KIND] = {"kind"},
    [VERSION] = {"code_object_version"},
    [FIRST_AMOUNT + OBJECTS] = {"objects", "OBJECTS", CLI_COUNT},
    [FIRST_AMOUNT + KERNELS] = {"kernels", "KERNELS", CLI_COUNT},
    [FIRST_AMOUNT + SIZE] = {"size", "SIZE", CLI_BYTES},
    [FIRST_AMOUNT + CODE] = {"code_bytes", "CODE", CLI_BYTES},
    [FIRST_AMOUNT + METADATA] = {"metadata_bytes", "METADATA", CLI_BYTES},
    [FIRST_AMOUNT + DEBUG] = {"debug_bytes", "DEBUG", CLI_BYTES},
    [FIRST_AMOUNT + OTHER] = {"other_bytes"},
    [PRODUCTS] = {.heading = "GPUS", CLI_ASIDE},
    [FORMAT] = {.heading = "FORMAT"},
};

typedef struct {
    const cli_file *file; /* NULL in a total */
    gfxd_text member;     /* the library inside it, if it is a package */
    gfxd_text name;       /* of both, for people; it ends with `member` */
    gfxd_target target;
    gfxd_image_kind kind;
    unsigned version;
    uint64_t amounts[AMOUNT_COUNT]; /* each may be GFXD_UNKNOWN */
} tally;

typedef struct {
    gfxd_arena arena;
    tally *items;
    size_t count;
    bool has_compressed, has_outside; /* images that are not in the input as they are */
} tallies;

/* The symbols are enough to count kernels; the metadata is read only where they name none. */
static uint64_t count_kernels(cli_job *job) {
    gfxd_kernel_list kernels = gfxd_kernels_load(&job->elf, GFXD_FROM_DESCRIPTORS, &job->err);
    if (!kernels.count)
        kernels = gfxd_kernels_load(&job->elf, GFXD_FROM_ALL, &job->err);
    uint64_t count = 0;
    for (size_t i = 0; i < kernels.count; i++)
        count += cli_run_selects(job->run, kernels.items[i].name);
    return count || !gfxd_failed(&job->err) ? count : GFXD_UNKNOWN;
}

static tally empty_tally(void) {
    tally t = {.member = GFXD_TEXT(""), .name = GFXD_TEXT("all files")};
    for (size_t i = 0; i < AMOUNT_COUNT; i++)
        t.amounts[i] = GFXD_UNKNOWN;
    return t;
}

static void weigh_image(cli_job *job, gfxd_out *out) {
    (void)out;
    tally *t = job->result = gfxd_arena_alloc(&job->elf.arena, 1, sizeof *t, &job->err);
    if (!t)
        return;
    *t = empty_tally();
    t->file = job->file;
    t->target = job->image->target;
    t->kind = job->image->kind;
    t->version = job->image->version;
    t->amounts[OBJECTS] = 1;
    t->amounts[SIZE] = job->image->range.size;
    if (t->kind == GFXD_IMAGE_CODE_OBJECT)
        t->amounts[KERNELS] = count_kernels(job);
    gfxd_weigh(&job->elf, &t->amounts[CODE]);
}

static void append(tallies *all, const tally *t, gfxd_error *err) {
    tally *items = gfxd_arena_grow(&all->arena, all->items, all->count, sizeof *items, err);
    if (!items)
        return;
    items[all->count++] = *t;
    all->items = items;
}

/* The objects of a static library count as one library. */
static void keep_tally(cli_job *job) {
    tallies *all = job->context;
    tally *t = job->result;
    const gfxd_image *image = job->image;
    if (!t)
        return;
    const char *name = cli_run_name_of(job->run, image);
    t->name = gfxd_text_of(job->file->path);
    if (image->library_size) {
        const size_t start = (size_t)(image->member - name);
        t->name = gfxd_text_copy((gfxd_text){name, start + image->library_size}, &all->arena, &job->err);
        t->member = t->name.size ? (gfxd_text){t->name.data + start, image->library_size} : t->name;
    }
    all->has_compressed |= image->compressed;
    all->has_outside |= !image->in_file;
    append(all, t, &job->err);
}

/* Files are in one array, in the order of the input. Totals follow them. */
static int compare_tallies(const void *left, const void *right) {
    const tally *a = left, *b = right;
    if (a->file != b->file)
        return !b->file || (a->file && a->file < b->file) ? -1 : 1;
    int order = strcmp(a->member.data, b->member.data);
    order = order ? order : gfxd_target_compare(&a->target, &b->target);
    order = order ? order : gfxd_compare(a->kind, b->kind);
    return order ? order : gfxd_compare(a->version, b->version);
}

static void add_amounts(tally *sum, const tally *t) {
    for (size_t i = 0; i < AMOUNT_COUNT; i++)
        if (t->amounts[i] != GFXD_UNKNOWN)
            sum->amounts[i] = t->amounts[i] + (sum->amounts[i] == GFXD_UNKNOWN ? 0 : sum->amounts[i]);
}

static void merge_alike(tallies *all) {
    if (!all->count)
        return;
    qsort(all->items, all->count, sizeof *all->items, compare_tallies);
    size_t last = 0;
    for (size_t i = 1; i < all->count; i++) {
        if (compare_tallies(&all->items[last], &all->items[i]) == 0)
            add_amounts(&all->items[last], &all->items[i]);
        else
            all->items[++last] = all->items[i];
    }
    all->count = last + 1;
}

/* The best known few, since the table is a summary. */
static gfxd_text products_of(const gfxd_processor *processor) {
    enum { NAMED = 3 };
    if (!processor)
        return gfxd_text_of("");
    gfxd_text names = {processor->products[0] ? processor->products : processor->aliases, 0};
    for (int i = 0; i < NAMED && names.data[names.size]; i++)
        names.size += 1 + strcspn(names.data + names.size + 1, ",");
    return names;
}

static void fill(const cli_run *run, cli_cell cells[COLUMN_COUNT], const tally *t, cli_amount *room) {
    const char *kind = gfxd_image_kind_name(t->kind);
    (void)snprintf(room->text, sizeof room->text, t->version ? "v%u" : "ELF", t->version);
    cells[FILE_NAME] =
        run->options->format == CLI_TEXT || !t->file ? cli_text(t->name) : cli_string(t->file->path);
    cells[MEMBER] = t->member.size ? cli_text(t->member) : cli_string(NULL);
    cells[TARGET] = cli_string(t->target.id[0] ? t->target.id : NULL);
    cells[KIND] = cli_string(kind);
    cells[VERSION] = cli_number(t->version ? t->version : GFXD_UNKNOWN);
    for (size_t i = 0; i < AMOUNT_COUNT; i++)
        cells[FIRST_AMOUNT + i] = cli_number(t->amounts[i]);
    cells[PRODUCTS] = cli_text(products_of(t->target.processor));
    cells[FORMAT] = cli_string(t->kind == GFXD_IMAGE_CODE_OBJECT ? room->text : kind);
}

static void write_table(cli_run *run, const tallies *all, const tally *total) {
    static const int shown[] = {
        FILE_NAME,
        TARGET,
        FORMAT,
        FIRST_AMOUNT + OBJECTS,
        FIRST_AMOUNT + KERNELS,
        FIRST_AMOUNT + SIZE,
        FIRST_AMOUNT + CODE,
        FIRST_AMOUNT + METADATA,
        FIRST_AMOUNT + DEBUG,
        PRODUCTS,
        CLI_END,
    };
    cli_table table;
    cli_cell cells[COLUMN_COUNT], total_cells[COLUMN_COUNT];
    cli_amount room;
    fill(run, total_cells, total, &room);
    total_cells[TARGET] = cli_string("total");
    total_cells[FORMAT] = cli_string("");

    run->has_members = false;
    for (size_t i = 0; i < all->count; i++)
        run->has_members |= all->items[i].member.size != 0;
    cli_table_init(&table, run, (cli_layout){"targets", columns, PRODUCTS, shown});
    cli_table_measure(&table, total_cells);
    for (size_t i = 0; i < all->count; i++) {
        fill(run, cells, &all->items[i], &room);
        cli_table_measure(&table, cells);
    }
    cli_table_begin(&table);
    for (size_t i = 0; i < all->count; i++) {
        fill(run, cells, &all->items[i], &room);
        cli_table_row(&table, cli_run_out(run), cells);
    }
    if (table.format == CLI_TEXT && all->count > 1)
        cli_table_row(&table, cli_run_out(run), total_cells);
    cli_table_end(&table);
}

/* For people: with several libraries, a row for each target across them all. */
static void add_target_totals(cli_run *run, tallies *all) {
    const size_t count = all->count;
    gfxd_error err = {0};
    if (run->options->format != CLI_TEXT || !count ||
        (all->items[0].file == all->items[count - 1].file &&
         gfxd_text_equal(all->items[0].member, all->items[count - 1].member)))
        return;
    for (size_t i = 0; i < count; i++) {
        tally t = all->items[i];
        t.file = NULL;
        t.member = empty_tally().member;
        t.name = empty_tally().name;
        append(all, &t, &err);
    }
    merge_alike(all);
    if (gfxd_failed(&err))
        cli_run_fail(run, "%s", err.what);
}

/* What share of a library or a program is GPU code. */
static void write_share(cli_run *run, const tallies *all, const tally *total) {
    const uint64_t size = total->amounts[SIZE];
    if (run->options->format != CLI_TEXT || run->files.count != 1 || run->files.items[0].searched ||
        run->files.items[0].is_stream ||
        (!all->has_compressed && (all->has_outside || size >= run->files.weight)))
        return;
    const cli_file *file = run->files.items;
    const bool is_part = run->options->targets.count || run->options->kernels.count || file->offset ||
                         file->size != UINT64_MAX;
    gfxd_out *out = cli_run_out(run);
    cli_write_colored(run, out, CLI_BOLD, gfxd_text_of(file->path));
    if (all->has_compressed)
        gfxd_out_format(out, ": %s; unpacked, the %sGPU code takes %s\n\n", cli_bytes(run->files.weight).text,
                        is_part ? "selected " : "", cli_bytes(size).text);
    else
        gfxd_out_format(out, ": %s, of which %s (%.0f%%) is %s\n\n", cli_bytes(run->files.weight).text,
                        cli_bytes(size).text, 100.0 * (double)size / (double)run->files.weight,
                        is_part ? "selected" : "for GPUs");
}

int cli_info(const cli_options *options) {
    cli_run *run = cli_run_start(options);
    if (!run)
        return CLI_EXIT_TROUBLE;
    tallies all = {.count = 0};
    cli_run_jobs(run, (cli_work){weigh_image, keep_tally, &all, CLI_ALL_IMAGES});
    merge_alike(&all);
    tally total = empty_tally();
    for (size_t i = 0; i < all.count; i++)
        add_amounts(&total, &all.items[i]);
    add_target_totals(run, &all);
    write_share(run, &all, &total);
    write_table(run, &all, &total);
    gfxd_arena_free(&all.arena);
    return cli_run_end(run);
}
