#include "cli/cells.h"

#include "base/escape.h"
#include "base/number.h"

char *cli_put_quarters(char *at, uint64_t quarters) {
    static const char fractions[][4] = {"", ".25", ".5", ".75"};
    return stpcpy(gfxd_put_decimal(at, quarters / 4), fractions[quarters % 4]);
}

/* A number or a truth value, as JSON and CSV have it. */
static void write_scalar(gfxd_out *out, const cli_cell *cell) {
    if (cell->kind == CLI_CELL_BOOL)
        gfxd_out_string(out, cell->number ? "true" : "false");
    else if (cell->kind == CLI_CELL_QUARTERS)
        out->pos = cli_put_quarters(gfxd_out_reserve(out, CLI_QUARTERS_MAX), cell->number);
    else if (cell->kind == CLI_CELL_SIGNED)
        out->pos = gfxd_put_signed(gfxd_out_reserve(out, GFXD_NUMBER_MAX), (int64_t)cell->number);
    else
        gfxd_out_decimal(out, cell->number);
}

static void write_key(gfxd_out *out, const char *key) {
    gfxd_out_char(out, '"');
    gfxd_out_string(out, key);
    gfxd_out_string(out, "\": ");
}

static void write_member(gfxd_out *out, const char *key, const cli_cell *cell) {
    write_key(out, key);
    if (cell->kind == CLI_CELL_NULL) {
        gfxd_out_string(out, "null");
    } else if (cell->kind == CLI_CELL_TEXT) {
        gfxd_out_json(out, cell->text);
    } else if (cell->kind == CLI_CELL_HEX) {
        gfxd_out_char(out, '"');
        gfxd_out_hex_bytes(out, cell->text);
        gfxd_out_char(out, '"');
    } else if (cell->kind == CLI_CELL_TREE) {
        cell->write_tree(out, cell->tree);
    } else {
        write_scalar(out, cell);
    }
}

/* Writes the group that the first column starts, and returns how many columns that has. */
static size_t write_group(gfxd_out *out, const cli_column *columns, size_t most, const cli_cell *cells) {
    size_t count = 0;
    bool known = false;
    for (; count < most && columns[count].group && strcmp(columns[count].group, columns->group) == 0; count++)
        known |= cells[count].kind != CLI_CELL_NULL;
    write_key(out, columns->group);
    for (size_t i = 0; known && i < count; i++) {
        gfxd_out_string(out, i ? ", " : "{");
        write_member(out, columns[i].key, &cells[i]);
    }
    gfxd_out_string(out, known ? "}" : "null");
    return count;
}

void cli_write_object(gfxd_out *out, const cli_column *columns, size_t count, const cli_cell *cells) {
    gfxd_out_char(out, '{');
    for (size_t i = 0; i < count;) {
        if (i)
            gfxd_out_string(out, ", ");
        if (columns[i].group) {
            i += write_group(out, &columns[i], count - i, &cells[i]);
        } else {
            write_member(out, columns[i].key, &cells[i]);
            i++;
        }
    }
    gfxd_out_char(out, '}');
}

static bool double_quotes(void *context, const char *data, size_t size) {
    for (size_t i = 0; i < size; i++) {
        if (data[i] == '"')
            gfxd_out_char(context, '"');
        gfxd_out_char(context, data[i]);
    }
    return true;
}

static void write_csv_tree(gfxd_out *out, const cli_cell *cell) {
    char buffer[GFXD_OUT_RESERVE_MAX];
    gfxd_out quoted = gfxd_out_make(buffer, sizeof buffer, double_quotes, out);
    gfxd_out_char(out, '"');
    cell->write_tree(&quoted, cell->tree);
    gfxd_out_flush(&quoted);
    gfxd_out_char(out, '"');
}

void cli_write_csv_row(gfxd_out *out, size_t count, const cli_cell *cells) {
    for (size_t i = 0; i < count; i++) {
        if (cells[i].kind == CLI_CELL_TEXT)
            gfxd_out_csv(out, cells[i].text);
        else if (cells[i].kind == CLI_CELL_HEX)
            gfxd_out_hex_bytes(out, cells[i].text);
        else if (cells[i].kind == CLI_CELL_TREE)
            write_csv_tree(out, &cells[i]);
        else if (cells[i].kind != CLI_CELL_NULL)
            write_scalar(out, &cells[i]);
        gfxd_out_char(out, i + 1 < count ? ',' : '\n');
    }
}
