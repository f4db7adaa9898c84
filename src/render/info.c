#include "render/info.h"

#include "query/info.h"
#include "render/grid.h"

#include <inttypes.h>
#include <stdio.h>

enum { FILE_NAME, TARGET, FORMAT, FIRST_AMOUNT };
enum { PRODUCTS = FIRST_AMOUNT + GFXD_INFO_OTHER, COLUMN_COUNT };

static const gfxd_column columns[COLUMN_COUNT] = {
    {"FILE", GFXD_COLUMN_FILE},     {"TARGET", GFXD_COLUMN_TARGET},  {"FORMAT"},
    {"OBJECTS", GFXD_COLUMN_COUNT}, {"KERNELS", GFXD_COLUMN_COUNT},  {"SIZE", GFXD_COLUMN_BYTES},
    {"CODE", GFXD_COLUMN_BYTES},    {"METADATA", GFXD_COLUMN_BYTES}, {"DEBUG", GFXD_COLUMN_BYTES},
    {"GPUS", GFXD_COLUMN_ASIDE},
};

typedef struct {
    gfxd_arena arena;
    gfxd_error err;
    gfxd_info_row *rows;
    size_t count;
} overview;

static void keep_row(gfxd_run *run, const void *row, gfxd_out *out) {
    (void)out;
    overview *o = run->view_state;
    gfxd_info_row *rows = gfxd_arena_grow(&o->arena, o->rows, o->count, sizeof *rows, &o->err);
    if (!rows)
        return;
    rows[o->count++] = *(const gfxd_info_row *)row;
    o->rows = rows;
}

/* With several libraries, a row for each target across them all. */
static void add_target_totals(gfxd_run *run, overview *o) {
    const size_t count = o->count;
    if (!count || (o->rows->input == o->rows[count - 1].input &&
                   gfxd_text_equal(o->rows->member, o->rows[count - 1].member)))
        return;
    const gfxd_info_row total = gfxd_info_total();
    for (size_t i = 0; i < count; i++) {
        gfxd_info_row row = o->rows[i];
        row.input = NULL;
        row.member = total.member;
        row.name = total.name;
        keep_row(run, &row, NULL);
    }
    o->count = gfxd_info_merge(o->rows, o->count);
}

/* What share of a library or a program is GPU code. */
static void write_share(gfxd_run *run, const gfxd_info_row *total) {
    const uint64_t size = total->amounts[GFXD_INFO_SIZE], whole = run->files.weight;
    const gfxd_file *file = run->files.items;
    if (run->files.count != 1 || file->searched || file->is_stream ||
        (!total->has_compressed && (total->has_outside || size >= whole)))
        return;
    const bool is_part =
        run->scope->targets.count || run->scope->kernels.count || file->offset || file->size != UINT64_MAX;
    gfxd_out *out = gfxd_run_out(run);
    gfxd_write_colored(run, out, GFXD_BOLD, gfxd_text_of(file->path));
    if (total->has_compressed)
        gfxd_out_format(out, ": %s; unpacked, the %sGPU code takes %s\n\n", gfxd_amount_of_bytes(whole).text,
                        is_part ? "selected " : "", gfxd_amount_of_bytes(size).text);
    else
        gfxd_out_format(out, ": %s, of which %s (%.0f%%) is %s\n\n", gfxd_amount_of_bytes(whole).text,
                        gfxd_amount_of_bytes(size).text, 100.0 * (double)size / (double)whole,
                        is_part ? "selected" : "for GPUs");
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

static const gfxd_cell *fill(gfxd_cell cells[COLUMN_COUNT], const gfxd_info_row *row, gfxd_amount *room) {
    (void)snprintf(room->text, sizeof room->text,
                   row->code_object_version != GFXD_UNKNOWN ? "v%" PRIu64 : "ELF", row->code_object_version);
    cells[FILE_NAME] = (gfxd_cell){row->name};
    cells[TARGET] = gfxd_string_cell(row->target_id);
    cells[FORMAT] = gfxd_string_cell(row->image_kind == GFXD_IMAGE_CODE_OBJECT ? room->text : row->kind);
    for (size_t i = FIRST_AMOUNT; i < PRODUCTS; i++)
        cells[i] = gfxd_number_cell(row->amounts[i - FIRST_AMOUNT]);
    cells[PRODUCTS] = (gfxd_cell){products_of(row->target.processor)};
    return cells;
}

static void write_overview(gfxd_run *run) {
    overview *o = run->view_state;
    gfxd_info_row total = gfxd_info_total();
    total.target_id = "total";
    total.kind = "";
    run->has_members = false;
    for (size_t i = 0; i < o->count; i++) {
        gfxd_info_add(&total, &o->rows[i]);
        run->has_members |= o->rows[i].member.size != 0;
    }
    add_target_totals(run, o);
    if (gfxd_failed(&o->err))
        gfxd_run_fail(run, "%s", o->err.what);
    write_share(run, &total);

    gfxd_grid grid;
    gfxd_cell cells[COLUMN_COUNT];
    gfxd_amount room;
    gfxd_grid_init(&grid, run, columns, COLUMN_COUNT);
    for (size_t i = 0; i <= o->count; i++)
        gfxd_grid_measure(&grid, fill(cells, i < o->count ? &o->rows[i] : &total, &room));
    gfxd_grid_begin(&grid);
    for (size_t i = 0; i < o->count + (o->count > 1); i++)
        gfxd_grid_row(&grid, gfxd_run_out(run), fill(cells, i < o->count ? &o->rows[i] : &total, &room));
    gfxd_grid_end(run);
    gfxd_arena_free(&o->arena);
}

const gfxd_view gfxd_info_text = {NULL, keep_row, write_overview, .state_size = sizeof(overview),
                                  .is_for_people = true};
