#include "render/check/matrix.h"

#include "base/escape.h"
#include "query/check/verdicts.h"
#include "render/words.h"

#include <inttypes.h>
#include <stdio.h>

enum { GAP = 2, WIDEST_NAME = 100, NARROWEST_CELL = 16 };

static const char title[] = "LOADS ON";

static const struct {
    const char *word, *color;
} kinds[] = {
    [GFXD_LOADS_EXACT] = {"yes"},
    [GFXD_LOADS_GENERIC] = {"yes, generic"},
    [GFXD_LOADS_SPIRV] = {"yes, SPIR-V", GFXD_YELLOW},
    [GFXD_LOADS_NOT] = {"NO", GFXD_RED},
};

/* It visits the rows three times: to measure them, for the headings, and for the verdicts. */
typedef struct {
    gfxd_item_visitor visitor;
    const gfxd_run *run;
    gfxd_out *out;
    size_t name_width, device_count, heading_count;
    size_t padding; /* it comes before the next cell, so that no line ends in spaces */
} matrix;

static size_t cell_width(const gfxd_device_row *row) {
    return strlen(row->device) > NARROWEST_CELL ? strlen(row->device) : NARROWEST_CELL;
}

static void write_cell(matrix *m, const char *text, const char *color, size_t width) {
    gfxd_out_repeat(m->out, ' ', m->padding);
    gfxd_write_colored(m->run, m->out, color, gfxd_text_of(text));
    const size_t used = gfxd_printable_width(gfxd_text_of(text));
    m->padding = GAP + (used < width ? width - used : 0);
}

static void measure(gfxd_item_visitor *visitor, const char *name, const void *verdict) {
    (void)name;
    matrix *m = (matrix *)visitor;
    const gfxd_device_row *row = verdict;
    const size_t wanted = gfxd_printable_width(gfxd_text_of(row->name));
    if (wanted > m->name_width && wanted <= WIDEST_NAME)
        m->name_width = wanted;
    m->device_count = row->device_index + 1;
}

static void write_heading(gfxd_item_visitor *visitor, const char *name, const void *verdict) {
    (void)name;
    matrix *m = (matrix *)visitor;
    const gfxd_device_row *row = verdict;
    if (m->heading_count++ < m->device_count)
        write_cell(m, row->device, GFXD_BOLD, cell_width(row));
}

static void write_verdict(gfxd_item_visitor *visitor, const char *name, const void *verdict) {
    (void)name;
    matrix *m = (matrix *)visitor;
    const gfxd_device_row *row = verdict;
    if (!row->device_index) {
        gfxd_out_char(m->out, '\n');
        m->padding = 0;
        write_cell(m, row->name, NULL, m->name_width);
    }
    const size_t width = cell_width(row);
    if (row->loads == GFXD_UNSETTLED) {
        write_cell(m, "unknown: damaged", GFXD_YELLOW, width);
    } else if (row->loads && !row->linked) {
        write_cell(m, "once linked", GFXD_YELLOW, width);
    } else if (!row->loads && row->bundles_without < row->bundles) {
        char partly[64];
        (void)snprintf(partly, sizeof partly, "NO: %" PRIu64 " of %" PRIu64 " fail", row->bundles_without,
                       row->bundles);
        write_cell(m, partly, kinds[row->by].color, width);
    } else {
        write_cell(m, kinds[row->by].word, kinds[row->by].color, width);
    }
}

void gfxd_write_device_matrix(gfxd_run *run, const gfxd_list *verdicts) {
    matrix m = {{measure}, run, gfxd_run_out(run), strlen(title)};
    verdicts->each(verdicts->source, &m.visitor);
    if (!m.device_count)
        return;
    write_cell(&m, title, GFXD_BOLD, m.name_width);
    m.visitor.visit = write_heading;
    verdicts->each(verdicts->source, &m.visitor);
    m.visitor.visit = write_verdict;
    verdicts->each(verdicts->source, &m.visitor);
    gfxd_out_string(m.out, "\n\n");
}
