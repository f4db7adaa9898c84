#include "render/report.h"

#include "base/escape.h"
#include "query/report/report.h"
#include "render/grid.h"

static const gfxd_column columns[] = {{"WRITTEN TO"},
                                      {"SIZE", GFXD_COLUMN_BYTES},
                                      {"KERNELS", GFXD_COLUMN_COUNT},
                                      {"WITH CODE", GFXD_COLUMN_COUNT}};

static void list_quoted(const gfxd_strings *quoted, gfxd_out *out) {
    gfxd_out_string(out, quoted->count ? "\nThe page quotes lines of these files:\n" : "");
    for (size_t i = 0; i < quoted->count; i++) {
        gfxd_out_string(out, "  ");
        gfxd_out_printable(out, gfxd_text_of(quoted->items[i]));
        gfxd_out_char(out, '\n');
    }
}

/* There is one row at most, and it comes from the starting thread. */
static void write_row(gfxd_run *run, const void *report, gfxd_out *out) {
    const gfxd_report_row *row = report;
    const gfxd_cell cells[GFXD_COUNT(columns)] = {gfxd_string_cell(row->path), gfxd_number_cell(row->size),
                                                  gfxd_number_cell(row->kernels),
                                                  gfxd_number_cell(row->kernels_with_code)};
    gfxd_grid *grid = run->view_state;
    gfxd_grid_init(grid, run, columns, GFXD_COUNT(columns));
    gfxd_grid_measure(grid, cells);
    gfxd_grid_begin(grid);
    gfxd_grid_row(grid, out, cells);
    gfxd_grid_end(run);
    list_quoted(&row->quoted, out);
}

const gfxd_view gfxd_report_text = {.row = write_row, .state_size = sizeof(gfxd_grid), .is_for_people = true};
