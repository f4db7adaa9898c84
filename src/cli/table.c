#include "cli/table.h"

#include "base/escape.h"
#include "base/number.h"
#include "cli/abbreviate.h"

enum { GAP = 2, WIDEST_COLUMN = 120, NARROWEST_NAME = 32, NARROWEST_FILE = 24, SPARE_WIDTH = 8 };

/* A cell as people read it. The text may be in `room`. */
static gfxd_text cell_text(const cli_cell *cell, cli_style style, cli_amount *room) {
    if (cell->kind == CLI_CELL_TEXT)
        return cell->text;
    if (cell->kind == CLI_CELL_QUARTERS)
        return (gfxd_text){room->text, (size_t)(cli_put_quarters(room->text, cell->number) - room->text)};
    if (cell->kind != CLI_CELL_NUMBER)
        return gfxd_text_of(style == CLI_TARGET ? "unknown" : "-");
    if (style == CLI_BYTES) {
        *room = cli_bytes(cell->number);
        return gfxd_text_of(room->text);
    }
    char *end = style == CLI_ADDRESS ? gfxd_put_hex(stpcpy(room->text, "0x"), cell->number, 1)
                                     : gfxd_put_decimal(room->text, cell->number);
    if (cell->mark)
        *end++ = cell->mark;
    return (gfxd_text){room->text, (size_t)(end - room->text)};
}

static const char *cell_color(const cli_cell *cell, cli_style style) {
    if (style == CLI_COST && cell->kind == CLI_CELL_NUMBER && (cell->number || cell->mark))
        return CLI_YELLOW;
    return style == CLI_TARGET ? CLI_CYAN : NULL;
}

static bool is_numeric(cli_style style) {
    return style >= CLI_COUNT && style <= CLI_ADDRESS;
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
        cli_write_abbreviated(out, name,
                              terminal > start + NARROWEST_NAME ? terminal - start : NARROWEST_NAME);
    else
        gfxd_out_printable(out, name);
}

static bool is_count(const cli_table *table, size_t shown) {
    const cli_style style =
        shown < table->shown_count ? table->layout.columns[table->shown[shown]].style : CLI_WORD;
    return style == CLI_COUNT || style == CLI_COST;
}

/* From the start of a column to that of the next. Counts stand close, to leave room for names. */
static size_t pitch(const cli_table *table, size_t shown) {
    return table->widths[shown] + (is_count(table, shown) && is_count(table, shown + 1) ? 1 : table->gap);
}

/* Padding is written only before a cell, so no line ends in spaces. */
static void write_text_row(const cli_table *table, gfxd_out *out, const cli_cell *cells, bool is_heading) {
    const size_t terminal = table->run->console.width;
    size_t position = 0, column_start = 0;
    for (size_t i = 0; i < table->shown_count; column_start += pitch(table, i++)) {
        const cli_style style = table->layout.columns[table->shown[i]].style;
        const cli_cell *cell = &cells[table->shown[i]];
        cli_amount room;
        const gfxd_text text = cell_text(cell, style, &room);
        if (style == CLI_FILE && terminal) {
            position = cli_write_path_end(out, text, table->widths[i]);
            continue;
        }
        if (!text.size)
            continue;
        const bool is_text = cell->kind == CLI_CELL_TEXT;
        const size_t width = is_text && style != CLI_NAME ? gfxd_printable_width(text) : text.size;
        size_t start = column_start;
        if (is_numeric(style))
            start = column_start + table->widths[i] > width ? column_start + table->widths[i] - width : 0;
        if (position && start <= position)
            start = position + 1;
        if (style == CLI_NAME && !(is_heading && name_goes_below(start, terminal)))
            write_name(out, text, position, start, terminal);
        if (style == CLI_NAME || (style == CLI_ASIDE && terminal && start + table->widths[i] > terminal))
            return;
        gfxd_out_repeat(out, ' ', start - position);
        position = start + width;
        if (is_text || table->run->console.color)
            cli_write_colored(table->run, out, is_heading ? NULL : cell_color(cell, style), text);
        else
            gfxd_out_write(out, text.data, text.size);
    }
}

void cli_table_row(const cli_table *table, gfxd_out *out, const cli_cell *cells) {
    if (table->format == CLI_JSON) {
        gfxd_out_string(out, CLI_JSON_ROW);
        cli_write_object(out, table->layout.columns, table->layout.count, cells);
    } else if (table->format == CLI_CSV) {
        cli_write_csv_row(out, table->layout.count, cells);
    } else {
        if (table->file_above) {
            cli_write_path_end(out, cells[table->layout.shown[0]].text, table->run->console.width);
            gfxd_out_char(out, '\n');
        }
        write_text_row(table, out, cells, false);
        gfxd_out_char(out, '\n');
    }
}

static void widen(size_t *width, gfxd_text text) {
    const size_t wanted = gfxd_printable_width(text);
    if (wanted > *width)
        *width = wanted < WIDEST_COLUMN ? wanted : WIDEST_COLUMN;
}

void cli_table_init(cli_table *table, cli_run *run, cli_layout layout) {
    table->run = run;
    table->layout = layout;
    table->format = run->options->format;
    table->shown_count = 0;
    table->gap = GAP;
    table->measured = table->file_above = false;
    for (const int *index = layout.shown; index && *index != CLI_END; index++) {
        const cli_column *column = &layout.columns[*index];
        table->shown[table->shown_count] = (size_t)*index;
        table->widths[table->shown_count++] = strlen(column->heading);
    }
}

void cli_table_measure(cli_table *table, const cli_cell *cells) {
    table->measured = true;
    for (size_t i = 0; i < table->shown_count; i++) {
        cli_amount room;
        const size_t index = table->shown[i];
        widen(&table->widths[i], cell_text(&cells[index], table->layout.columns[index].style, &room));
    }
}

/* The first image stands for those inside packages, which it would take too long to look at twice. */
static void guess_widths(cli_table *table, const gfxd_image *first) {
    cli_files *files = &table->run->files;
    for (size_t i = 0; i < table->shown_count; i++) {
        const cli_column *column = &table->layout.columns[table->shown[i]];
        const size_t guess = column->style == CLI_TARGET
                                 ? cli_selection_target_width(&table->run->selection, files)
                                 : column->width;
        table->widths[i] = guess > table->widths[i] ? guess : table->widths[i];
        if (column->style == CLI_TARGET)
            widen(&table->widths[i],
                  gfxd_text_of(first->member ? "gfx90a:xnack-" : gfxd_target_name(&first->target)));
        if (column->style != CLI_FILE)
            continue;
        widen(&table->widths[i], gfxd_text_of(cli_run_name_of(table->run, first)));
        table->widths[i] += first->member ? SPARE_WIDTH : 0;
        for (size_t j = 0; cli_run_has_several_files(table->run) && j < files->count; j++)
            widen(&table->widths[i], gfxd_text_of(files->items[j].path));
    }
}

static void drop_column(cli_table *table, size_t at) {
    const size_t after = --table->shown_count - at;
    memmove(table->shown + at, table->shown + at + 1, after * sizeof *table->shown);
    memmove(table->widths + at, table->widths + at + 1, after * sizeof *table->widths);
}

/* Narrows the column of files to what a terminal has left, or takes it out of the row. */
static void fit_files(cli_table *table, size_t terminal) {
    if (!terminal || table->layout.columns[table->shown[0]].style != CLI_FILE)
        return;
    size_t taken = 0;
    for (size_t i = 1; i < table->shown_count; i++) {
        const cli_style style = table->layout.columns[table->shown[i]].style;
        if (style != CLI_ASIDE)
            taken += style == CLI_NAME ? NARROWEST_NAME + GAP : pitch(table, i);
    }
    if (taken + table->widths[0] <= terminal)
        return;
    table->file_above = taken + NARROWEST_FILE > terminal;
    table->widths[0] = terminal - taken;
    if (table->file_above)
        drop_column(table, 0);
}

/* Of the columns that are never moved to another line or left out for a name. */
static bool is_too_wide(const cli_table *table, size_t terminal) {
    size_t taken = 0;
    for (size_t i = 0; i < table->shown_count; i++) {
        const cli_style style = table->layout.columns[table->shown[i]].style;
        if (style != CLI_ASIDE && style != CLI_NAME)
            taken += pitch(table, i);
    }
    return terminal && taken > terminal + table->gap;
}

static void fit_rest(cli_table *table, size_t terminal) {
    if (is_too_wide(table, terminal))
        table->gap = 1;
    for (size_t i = table->shown_count; i--;)
        if (table->layout.columns[table->shown[i]].is_minor && is_too_wide(table, terminal))
            drop_column(table, i);
}

static bool refuse(void *context, const char *data, size_t size) {
    (void)context, (void)data, (void)size;
    return false;
}

static void begin_text(cli_table *table) {
    cli_console *console = &table->run->console;
    if (table->layout.columns[table->shown[0]].style == CLI_FILE && !cli_run_has_several_files(table->run) &&
        !table->run->has_members)
        drop_column(table, 0);
    fit_files(table, console->width);
    fit_rest(table, console->width);
    cli_cell headings[CLI_MAX_COLUMNS];
    for (size_t i = 0; i < table->shown_count; i++)
        headings[table->shown[i]] = cli_string(table->layout.columns[table->shown[i]].heading);
    gfxd_out out = gfxd_out_make(table->heading, sizeof table->heading, refuse, NULL);
    gfxd_out_string(&out, console->color ? CLI_BOLD : "");
    write_text_row(table, &out, headings, true);
    gfxd_out_string(&out, console->color ? CLI_PLAIN "\n" : "\n");
    gfxd_out_flush(cli_run_out(table->run));
    console->heading = (gfxd_text){out.start, (size_t)(out.pos - out.start)};
}

static void begin_text_at(cli_run *run, gfxd_image *first, void *table) {
    (void)run;
    guess_widths(table, first);
    begin_text(table);
}

static void begin_csv(const cli_table *table) {
    gfxd_out *out = cli_run_out(table->run);
    for (size_t i = 0; i < table->layout.count; i++) {
        const cli_column *column = &table->layout.columns[i];
        gfxd_out_format(out, "%s%s%s%c", column->group ? column->group : "", column->group ? "." : "",
                        column->key, i + 1 < table->layout.count ? ',' : '\n');
    }
}

void cli_table_begin(cli_table *table) {
    if (table->format == CLI_JSON)
        cli_run_json_begin(table->run, table->layout.array);
    else if (table->format == CLI_CSV)
        begin_csv(table);
    else if (table->measured)
        begin_text(table);
    else if (table->shown_count && !table->run->images_taken)
        table->run->first = (cli_first_visitor){begin_text_at, table};
}

void cli_table_end(cli_table *table) {
    if (table->format == CLI_JSON)
        cli_run_json_end(table->run);
    gfxd_out_flush(cli_run_out(table->run));
    table->run->console.heading = (gfxd_text){0};
}
