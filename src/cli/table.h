/* Rows as text, CSV or JSON. A row needs nothing from the others, so any thread may write one. */
#ifndef GFXD_CLI_TABLE_H
#define GFXD_CLI_TABLE_H

#include "cli/cells.h"
#include "cli/words.h"

enum { CLI_MAX_COLUMNS = 32, CLI_END = -1 };

typedef struct {
    const char *array; /* its name in JSON */
    const cli_column *columns;
    size_t count;     /* in JSON and CSV; any further columns are for text alone */
    const int *shown; /* the columns that text has, in its order, up to CLI_END; NULL if the command writes
                         its own */
} cli_layout;

typedef struct {
    cli_run *run;
    cli_layout layout;
    cli_format format;
    size_t shown[CLI_MAX_COLUMNS], widths[CLI_MAX_COLUMNS], shown_count;
    size_t gap; /* between columns */
    bool measured;
    bool file_above; /* a terminal has no room for the file beside the other columns */
    char heading[2 * GFXD_OUT_RESERVE_MAX];
} cli_table;

void cli_table_init(cli_table *table, cli_run *run, cli_layout layout);
/* Widens the columns for a row that is known before the table begins. With no such row, they are guessed. */
void cli_table_measure(cli_table *table, const cli_cell *cells);
/* In text, the headings appear only if something follows them. */
void cli_table_begin(cli_table *table);
void cli_table_row(const cli_table *table, gfxd_out *out, const cli_cell *cells);
void cli_table_end(cli_table *table);

#endif
