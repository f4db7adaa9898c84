#include "render/grid.h"

#include "base/escape.h"
#include "base/number.h"
#include "render/abbreviate.h"

enum { GAP = 2, WIDEST_COLUMN = 120, NARROWEST_NAME = 32, NARROWEST_FILE = 24, SPARE_WIDTH = 8 };

/* The text may be in `room`. */
static gfxd_text cell_text(const gfxd_cell *cell, gfxd_column_style style, gfxd_amount *room) {
    if (cell->text.data)
        return cell->text;
    if (cell->number == GFXD_UNKNOWN)
        return gfxd_text_of(style == GFXD_COLUMN_TARGET ? "unknown" : "-");
    if (style == GFXD_COLUMN_BYTES) {
        *room = gfxd_amount_of_bytes(cell->number);
        return gfxd_text_of(room->text);
    }
    char *end = style == GFXD_COLUMN_ADDRESS ? gfxd_put_hex(stpcpy(room->text, "0x"), cell->number, 1)
                                             : gfxd_put_decimal(room->text, cell->number);
    if (cell->mark)
        *end++ = cell->mark;
    return (gfxd_text){room->text, (size_t)(end - room->text)};
}

static const char *cell_color(const gfxd_cell *cell, gfxd_column_style style) {
    if (style == GFXD_COLUMN_COST && cell->number != GFXD_UNKNOWN && (cell->number || cell->mark))
        return GFXD_YELLOW;
    return style == GFXD_COLUMN_TARGET ? GFXD_CYAN : NULL;
}

static bool is_numeric(gfxd_column_style style) {
    return style >= GFXD_COLUMN_COUNT && style <= GFXD_COLUMN_ADDRESS;
}

/* Where a terminal leaves a name too little room beside the numbers, it gets a line of its own. */
static bool name_goes_below(size_t start, size_t terminal) {
    return terminal && start + NARROWEST_NAME > terminal;
}

static void write_name(gfxd_out *out, gfxd_text name, size_t position, size_t start, size_t terminal) {
    if (name_goes_below(start, terminal)) {
        gfxd_out_char(out, '\n');
        position = 0;
        start = GAP;
    }
    gfxd_out_repeat(out, ' ', start - position);
    if (terminal)
        gfxd_write_abbreviated(out, name,
                               terminal > start + NARROWEST_NAME ? terminal - start : NARROWEST_NAME);
    else
        gfxd_out_printable(out, name);
}

static bool is_count(const gfxd_grid *grid, size_t shown) {
    const gfxd_column_style style =
        shown < grid->shown_count ? grid->columns[grid->shown[shown]].style : GFXD_COLUMN_WORD;
    return style == GFXD_COLUMN_COUNT || style == GFXD_COLUMN_COST;
}

/* From the start of a column to that of the next. Counts stand close, to leave room for names. */
static size_t pitch(const gfxd_grid *grid, size_t shown) {
    return grid->widths[shown] + (is_count(grid, shown) && is_count(grid, shown + 1) ? 1 : grid->gap);
}

/* Padding is written only before a cell, so no line ends in spaces. */
static void write_cells(const gfxd_grid *grid, gfxd_out *out, const gfxd_cell *cells, bool is_heading) {
    const size_t terminal = grid->run->client->width;
    size_t position = 0, column_start = 0;
    for (size_t i = 0; i < grid->shown_count; column_start += pitch(grid, i++)) {
        const gfxd_column_style style = grid->columns[grid->shown[i]].style;
        const gfxd_cell *cell = &cells[grid->shown[i]];
        gfxd_amount room;
        const gfxd_text text = cell_text(cell, style, &room);
        if (style == GFXD_COLUMN_FILE && terminal) {
            position = gfxd_write_path_end(out, text, grid->widths[i]);
            continue;
        }
        if (!text.size)
            continue;
        const bool is_text = cell->text.data;
        const size_t width = is_text && style != GFXD_COLUMN_NAME ? gfxd_printable_width(text) : text.size;
        size_t start = column_start;
        if (is_numeric(style))
            start = column_start + grid->widths[i] > width ? column_start + grid->widths[i] - width : 0;
        if (position && start <= position)
            start = position + 1;
        if (style == GFXD_COLUMN_NAME && !(is_heading && name_goes_below(start, terminal)))
            write_name(out, text, position, start, terminal);
        if (style == GFXD_COLUMN_NAME ||
            (style == GFXD_COLUMN_ASIDE && terminal && start + grid->widths[i] > terminal))
            return;
        gfxd_out_repeat(out, ' ', start - position);
        position = start + width;
        if (is_text || grid->run->client->color)
            gfxd_write_colored(grid->run, out, is_heading ? NULL : cell_color(cell, style), text);
        else
            gfxd_out_write(out, text.data, text.size);
    }
}

void gfxd_grid_row(const gfxd_grid *grid, gfxd_out *out, const gfxd_cell *cells) {
    if (grid->file_above) {
        gfxd_write_path_end(out, cells->text, grid->run->client->width);
        gfxd_out_char(out, '\n');
    }
    write_cells(grid, out, cells, false);
    gfxd_out_char(out, '\n');
}

static void widen(size_t *width, gfxd_text text) {
    const size_t wanted = gfxd_printable_width(text);
    if (wanted > *width)
        *width = wanted < WIDEST_COLUMN ? wanted : WIDEST_COLUMN;
}

void gfxd_grid_init(gfxd_grid *grid, gfxd_run *run, const gfxd_column *columns, size_t count) {
    grid->run = run;
    grid->columns = columns;
    grid->shown_count = count;
    grid->gap = GAP;
    grid->measured = grid->file_above = false;
    for (size_t i = 0; i < count; i++) {
        grid->shown[i] = i;
        grid->widths[i] = strlen(columns[i].heading);
    }
}

void gfxd_grid_measure(gfxd_grid *grid, const gfxd_cell *cells) {
    grid->measured = true;
    for (size_t i = 0; i < grid->shown_count; i++) {
        gfxd_amount room;
        const size_t index = grid->shown[i];
        widen(&grid->widths[i], cell_text(&cells[index], grid->columns[index].style, &room));
    }
}

/* The first image stands for those inside packages, which it would take too long to look at twice. */
static void guess_widths(gfxd_grid *grid, const gfxd_image *first) {
    gfxd_files *files = &grid->run->files;
    for (size_t i = 0; i < grid->shown_count; i++) {
        const gfxd_column *column = &grid->columns[grid->shown[i]];
        const size_t guess = column->style == GFXD_COLUMN_TARGET
                                 ? gfxd_selection_target_width(&grid->run->selection, files)
                                 : column->width;
        grid->widths[i] = guess > grid->widths[i] ? guess : grid->widths[i];
        if (column->style == GFXD_COLUMN_TARGET)
            widen(&grid->widths[i],
                  gfxd_text_of(first->member ? "gfx90a:xnack-" : gfxd_target_name(&first->target)));
        if (column->style != GFXD_COLUMN_FILE)
            continue;
        widen(&grid->widths[i], gfxd_text_of(gfxd_run_name_of(grid->run, first)));
        grid->widths[i] += first->member ? SPARE_WIDTH : 0;
        for (size_t j = 0; gfxd_run_has_several_files(grid->run) && j < files->count; j++)
            widen(&grid->widths[i], gfxd_text_of(files->items[j].path));
    }
}

static void drop_column(gfxd_grid *grid, size_t at) {
    const size_t after = --grid->shown_count - at;
    memmove(grid->shown + at, grid->shown + at + 1, after * sizeof *grid->shown);
    memmove(grid->widths + at, grid->widths + at + 1, after * sizeof *grid->widths);
}

/* Narrows the column of files to what a terminal has left, or takes it out of the row. */
static void fit_files(gfxd_grid *grid, size_t terminal) {
    if (!terminal || grid->columns[grid->shown[0]].style != GFXD_COLUMN_FILE)
        return;
    size_t taken = 0;
    for (size_t i = 1; i < grid->shown_count; i++) {
        const gfxd_column_style style = grid->columns[grid->shown[i]].style;
        if (style != GFXD_COLUMN_ASIDE)
            taken += style == GFXD_COLUMN_NAME ? NARROWEST_NAME + GAP : pitch(grid, i);
    }
    if (taken + grid->widths[0] <= terminal)
        return;
    grid->file_above = taken + NARROWEST_FILE > terminal;
    grid->widths[0] = terminal - taken;
    if (grid->file_above)
        drop_column(grid, 0);
}

/* Of the columns that are never moved to another line or left out for a name. */
static bool is_too_wide(const gfxd_grid *grid, size_t terminal) {
    size_t taken = 0;
    for (size_t i = 0; i < grid->shown_count; i++) {
        const gfxd_column_style style = grid->columns[grid->shown[i]].style;
        if (style != GFXD_COLUMN_ASIDE && style != GFXD_COLUMN_NAME)
            taken += pitch(grid, i);
    }
    return terminal && taken > terminal + grid->gap;
}

static void fit_rest(gfxd_grid *grid, size_t terminal) {
    if (is_too_wide(grid, terminal))
        grid->gap = 1;
    for (size_t i = grid->shown_count; i--;)
        if (grid->columns[grid->shown[i]].is_minor && is_too_wide(grid, terminal))
            drop_column(grid, i);
}

static bool refuse(void *context, const char *data, size_t size) {
    (void)context, (void)data, (void)size;
    return false;
}

static void set_heading(gfxd_grid *grid) {
    const gfxd_client *client = grid->run->client;
    if (grid->columns[grid->shown[0]].style == GFXD_COLUMN_FILE && !gfxd_run_has_several_files(grid->run) &&
        !grid->run->has_members)
        drop_column(grid, 0);
    fit_files(grid, client->width);
    fit_rest(grid, client->width);
    gfxd_cell headings[GFXD_MOST_COLUMNS];
    for (size_t i = 0; i < grid->shown_count; i++)
        headings[grid->shown[i]] = gfxd_string_cell(grid->columns[grid->shown[i]].heading);
    gfxd_out out = gfxd_out_make(grid->heading, sizeof grid->heading, refuse, NULL);
    gfxd_out_string(&out, client->color ? GFXD_BOLD : "");
    write_cells(grid, &out, headings, true);
    gfxd_out_string(&out, client->color ? GFXD_PLAIN "\n" : "\n");
    gfxd_out_flush(gfxd_run_out(grid->run));
    grid->run->output.heading = (gfxd_text){out.start, (size_t)(out.pos - out.start)};
}

static void set_heading_at(gfxd_run *run, gfxd_image *first, void *grid) {
    (void)run;
    guess_widths(grid, first);
    set_heading(grid);
}

void gfxd_grid_begin(gfxd_grid *grid) {
    if (grid->measured)
        set_heading(grid);
    else if (!grid->run->images_taken)
        grid->run->first = (gfxd_first_visitor){set_heading_at, grid};
}

void gfxd_grid_end(gfxd_run *run) {
    gfxd_out_flush(gfxd_run_out(run));
    run->output.heading = (gfxd_text){0};
}
