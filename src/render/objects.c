#include "render/objects.h"

#include "query/objects.h"
#include "render/grid.h"

static const gfxd_column listed[] = {
    {"FILE", GFXD_COLUMN_FILE},          {"BUNDLE", GFXD_COLUMN_COUNT},       {"TARGET", GFXD_COLUMN_TARGET},
    {"KIND", GFXD_COLUMN_WORD, 11},      {"VERSION", GFXD_COLUMN_COUNT},      {"SIZE", GFXD_COLUMN_COUNT, 9},
    {"OFFSET", GFXD_COLUMN_ADDRESS, 10}, {"ENTRY ID", GFXD_COLUMN_ASIDE, 38},
};

static void begin_list(gfxd_run *run, const gfxd_list *all) {
    (void)all;
    gfxd_grid_init(run->view_state, run, listed, GFXD_COUNT(listed));
    gfxd_grid_begin(run->view_state);
}

static void write_listed(gfxd_run *run, const void *object, gfxd_out *out) {
    const gfxd_object_row *row = object;
    const gfxd_cell cells[GFXD_COUNT(listed)] = {gfxd_string_cell(row->origin.name),
                                                 gfxd_number_cell(row->origin.bundle),
                                                 gfxd_string_cell(row->origin.target),
                                                 gfxd_string_cell(row->kind),
                                                 gfxd_number_cell(row->code_object_version),
                                                 gfxd_number_cell(row->size),
                                                 gfxd_number_cell(row->offset),
                                                 gfxd_string_cell(row->entry_id)};
    gfxd_grid_row(run->view_state, out, cells);
}

const gfxd_view gfxd_list_text = {begin_list, write_listed, gfxd_grid_end, .state_size = sizeof(gfxd_grid),
                                  .is_for_people = true};

static const gfxd_column extracted[] = {{"BUNDLE", GFXD_COLUMN_COUNT},
                                        {"TARGET", GFXD_COLUMN_TARGET},
                                        {"SIZE", GFXD_COLUMN_COUNT, 9},
                                        {"WRITTEN TO"}};

static void begin_extract(gfxd_run *run, const gfxd_list *all) {
    (void)all;
    gfxd_grid_init(run->view_state, run, extracted, GFXD_COUNT(extracted));
    gfxd_grid_begin(run->view_state);
}

static void write_extracted(gfxd_run *run, const void *object, gfxd_out *out) {
    const gfxd_object_row *row = object;
    const gfxd_cell cells[GFXD_COUNT(extracted)] = {gfxd_number_cell(row->origin.bundle),
                                                    gfxd_string_cell(row->origin.target),
                                                    gfxd_number_cell(row->size), gfxd_string_cell(row->path)};
    gfxd_grid_row(run->view_state, out, cells);
}

const gfxd_view gfxd_extract_text = {begin_extract, write_extracted, gfxd_grid_end,
                                     .state_size = sizeof(gfxd_grid), .is_for_people = true};
