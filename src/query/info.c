#include "query/info.h"

#include "analysis/weight.h"
#include "kernel/kernel.h"

#include <stdlib.h>

#define AMOUNT(amount, name) GFXD_KEY_NAMED(gfxd_info_row, amounts[GFXD_INFO_##amount], name)

const gfxd_key gfxd_info_keys[] = {
    {GFXD_KEY(gfxd_info_row, file)},
    {GFXD_KEY(gfxd_info_row, member), .flags = GFXD_NULL_IF_EMPTY},
    {GFXD_KEY_NAMED(gfxd_info_row, target_id, "target")},
    {GFXD_KEY(gfxd_info_row, kind)},
    {GFXD_KEY(gfxd_info_row, code_object_version)},
    {AMOUNT(OBJECTS, "objects")},
    {AMOUNT(KERNELS, "kernels")},
    {AMOUNT(SIZE, "size")},
    {AMOUNT(CODE, "code_bytes")},
    {AMOUNT(METADATA, "metadata_bytes")},
    {AMOUNT(DEBUG, "debug_bytes")},
    {AMOUNT(OTHER, "other_bytes")},
    GFXD_END_OF_KEYS,
};

static const gfxd_table table = {"targets", gfxd_info_keys};

typedef struct {
    gfxd_arena arena;
    gfxd_info_row *items;
    size_t count;
} rows;

/* The symbols are enough to count kernels; the metadata is read only where they name none. */
static uint64_t count_kernels(gfxd_job *job) {
    gfxd_kernel_list kernels = gfxd_kernels_load(&job->elf, GFXD_FROM_DESCRIPTORS, &job->err);
    if (!kernels.count)
        kernels = gfxd_kernels_load(&job->elf, GFXD_FROM_ALL, &job->err);
    uint64_t count = 0;
    for (size_t i = 0; i < kernels.count; i++)
        count += gfxd_run_selects(job->run, kernels.items[i].name);
    return count || !gfxd_failed(&job->err) ? count : GFXD_UNKNOWN;
}

gfxd_info_row gfxd_info_total(void) {
    gfxd_info_row row = {.member = GFXD_TEXT(""), .name = GFXD_TEXT("all files")};
    for (size_t i = 0; i < GFXD_INFO_AMOUNTS; i++)
        row.amounts[i] = GFXD_UNKNOWN;
    return row;
}

void gfxd_info_row_fill(gfxd_info_row *row, const gfxd_job *job) {
    const gfxd_image *image = job->image;
    *row = gfxd_info_total();
    row->input = job->file;
    row->file = job->file->path;
    row->target = image->target;
    row->image_kind = image->kind;
    row->kind = gfxd_image_kind_name(image->kind);
    row->code_object_version = image->version ? image->version : GFXD_UNKNOWN;
    row->has_compressed = image->compressed;
    row->has_outside = !image->in_file;
    row->amounts[GFXD_INFO_OBJECTS] = 1;
    row->amounts[GFXD_INFO_SIZE] = image->range.size;
    gfxd_weigh(&job->elf, &row->amounts[GFXD_INFO_CODE]);
}

static void weigh_image(gfxd_job *job, gfxd_out *out) {
    (void)out;
    gfxd_info_row *row = job->result = gfxd_arena_alloc(&job->elf.arena, 1, sizeof *row, &job->err);
    if (!row)
        return;
    gfxd_info_row_fill(row, job);
    if (job->image->kind == GFXD_IMAGE_CODE_OBJECT)
        row->amounts[GFXD_INFO_KERNELS] = count_kernels(job);
}

/* The objects of a static library count as one library. */
static void keep_row(gfxd_job *job) {
    rows *all = job->context;
    gfxd_info_row *row = job->result, *items = row ? gfxd_arena_grow(&all->arena, all->items, all->count,
                                                                     sizeof *items, &job->err)
                                                   : NULL;
    const gfxd_image *image = job->image;
    if (!items)
        return;
    const char *name = gfxd_run_name_of(job->run, image);
    row->name = gfxd_text_of(job->file->path);
    if (image->library_size) {
        const size_t start = (size_t)(image->member - name);
        row->name = gfxd_text_copy((gfxd_text){name, start + image->library_size}, &all->arena, &job->err);
        row->member = row->name.size ? (gfxd_text){row->name.data + start, image->library_size} : row->name;
    }
    items[all->count++] = *row;
    all->items = items;
}

/* Files are in one array, in the order of the input. Totals follow them, and no version comes first. */
static int compare_rows(const void *left, const void *right) {
    const gfxd_info_row *a = left, *b = right;
    if (a->input != b->input)
        return !b->input || (a->input && a->input < b->input) ? -1 : 1;
    int order = strcmp(a->member.data, b->member.data);
    order = order ? order : gfxd_target_compare(&a->target, &b->target);
    order = order ? order : gfxd_compare(a->image_kind, b->image_kind);
    return order ? order : gfxd_compare(a->code_object_version + 1, b->code_object_version + 1);
}

void gfxd_info_add(gfxd_info_row *sum, const gfxd_info_row *row) {
    for (size_t i = 0; i < GFXD_INFO_AMOUNTS; i++)
        if (row->amounts[i] != GFXD_UNKNOWN)
            sum->amounts[i] = row->amounts[i] + (sum->amounts[i] == GFXD_UNKNOWN ? 0 : sum->amounts[i]);
    sum->has_compressed |= row->has_compressed;
    sum->has_outside |= row->has_outside;
}

size_t gfxd_info_merge(gfxd_info_row *all, size_t count) {
    if (count)
        qsort(all, count, sizeof *all, compare_rows);
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        if (kept && compare_rows(&all[kept - 1], &all[i]) == 0) {
            gfxd_info_add(&all[kept - 1], &all[i]);
            continue;
        }
        gfxd_info_row *row = &all[kept++];
        *row = all[i];
        row->target_id = row->target.id[0] ? row->target.id : NULL;
    }
    return kept;
}

static void answer(gfxd_run *run) {
    rows all = {.count = 0};
    gfxd_run_jobs(run, (gfxd_work){weigh_image, keep_row, &all, GFXD_ALL_IMAGES});
    const gfxd_array merged = {all.items, gfxd_info_merge(all.items, all.count), sizeof *all.items};
    gfxd_yield_all(run, &table, 0, gfxd_list_of(&merged));
    gfxd_arena_free(&all.arena);
}

const gfxd_query_type gfxd_info_query = {
    "info",
    "what is in here: targets, objects, kernels and bytes (the default)",
    .tables = {&table},
    .answer = answer,
    .details = "One row for each library and target. Bytes are split into code, metadata (notes), debug\n"
               "information and the rest (constants, symbols, headers).\n",
    .examples = "  gfxdump librocrand.so\n"
                "  gfxdump info /opt/rocm/lib\n"
                "  gfxdump info torch.whl\n"
                "  gfxdump info --json -t mi250x librocblas.so\n",
};
