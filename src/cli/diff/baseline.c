/* Reading a baseline: the output of `kernels --json`. */
#include "cli/diff/diff.h"
#include "cli/diff/json_stream.h"
#include "cli/kernels/row.h"

#include <inttypes.h>

#define WAY_OUT "a baseline is the output of 'gfxdump kernels --json'"
#define WRITE_AGAIN "write it again with 'gfxdump kernels --json', and check the exit code"

typedef struct {
    cli_diff_state *diff;
    gfxd_side side;
    bool has_schema, has_kernels, is_incomplete;
    json_object *row;
    uint64_t row_number, row_line;
    gfxd_error err;
    gfxd_error row_err; /* said last, since a later schema would explain it */
    cli_json_stream json;
} baseline;

static void refuse(baseline *b, const char *what, const char *fault) {
    gfxd_fail(&b->row_err, GFXD_NO_OFFSET, "line %" PRIu64 ", kernel %" PRIu64 ": \"%s\" %s", b->row_line,
              b->row_number, what, fault);
}

/* Some tools write every number with a fraction. */
static bool read_number(json_object *value, unsigned parts, uint64_t *number) {
    const bool is_integer = json_object_is_type(value, json_type_int);
    const double scaled = json_object_get_double(value) * parts;
    if ((!is_integer && !json_object_is_type(value, json_type_double)) || !(scaled >= 0))
        return false;
    if (is_integer && parts == 1) {
        *number = json_object_get_uint64(value);
        return *number != GFXD_UNKNOWN; /* which stands for all that is larger */
    }
    *number = scaled < 0x1p53 ? (uint64_t)scaled : 0;
    return (double)*number == scaled;
}

/* Returns what is wrong with the value, or NULL. */
static const char *convert(json_object *value, cli_cell *cell) {
    switch (cell->kind) {
    case CLI_CELL_TEXT:
        if (!json_object_is_type(value, json_type_string))
            return "is not a string";
        cell->text = (gfxd_text){json_object_get_string(value), (size_t)json_object_get_string_len(value)};
        return NULL;
    case CLI_CELL_BOOL:
        cell->number = json_object_get_boolean(value) != 0;
        return json_object_is_type(value, json_type_boolean) ? NULL : "is not true, false or null";
    case CLI_CELL_QUARTERS:
        return read_number(value, GFXD_QUARTERS, &cell->number) ? NULL
                                                                : "is not a multiple of 0.25 from 0 up";
    default:
        return read_number(value, 1, &cell->number) ? NULL : "is not a whole number from 0 up";
    }
}

static void read_cell(void *context, const cli_column *column, bool is_required, cli_cell *cell) {
    baseline *b = context;
    json_object *holder = column->group ? json_object_object_get(b->row, column->group) : b->row,
                *value = NULL;
    if (column->group && holder && !json_object_is_type(holder, json_type_object))
        refuse(b, column->group, "is not an object (PowerShell's ConvertTo-Json needs -Depth 5)");
    if (!json_object_object_get_ex(holder, column->key, &value) && is_required)
        refuse(b, column->key, "is missing");
    const char *fault = value ? convert(value, cell) : NULL;
    if (fault)
        refuse(b, column->key, fault);
    if (fault || !value)
        cell->kind = CLI_CELL_NULL;
}

static void note_launch(cli_diff_side *side, const gfxd_stated_occupancy *occupancy) {
    if (occupancy->quarters != GFXD_UNKNOWN)
        side->launch = cli_stated_launch(occupancy);
}

static void add_row(baseline *b) {
    cli_diff_state *diff = b->diff;
    cli_stored_row row = {{NULL}};
    cli_kernel_row_read(read_cell, b, &row);
    if (!row.name.data)
        refuse(b, "name", "is null");
    if (!row.name.data || gfxd_failed(&b->row_err))
        return;
    const gfxd_target target = gfxd_target_parse(gfxd_text_of(row.unit.target ? row.unit.target : ""));
    diff->run->images_seen++;
    if (!cli_selects_target(&diff->run->selection, &target))
        return;
    diff->run->images_taken++;
    note_launch(&diff->sides[b->side], &row.record.occupancy);
    row.record.unit = gfxd_inventory_unit(&diff->inventory, b->side, row.unit, &b->err);
    if (row.record.unit)
        gfxd_inventory_add(&diff->inventory, b->side, row.name, &row.record, &b->err);
}

static void read_rows(baseline *b) {
    if (b->has_kernels)
        gfxd_fail(&b->err, GFXD_NO_OFFSET, "line %" PRIu64 ": \"" CLI_KERNELS_ARRAY "\" comes twice",
                  b->json.line);
    b->has_kernels = cli_json_expect(&b->json, '[');
    while (cli_json_has_next(&b->json, ']', b->row_number)) {
        cli_json_peek(&b->json);
        b->row_number++;
        b->row_line = b->json.line;
        b->row = cli_json_value(&b->json);
        add_row(b);
        json_object_put(b->row);
    }
}

static void read_member(baseline *b, const char *key) {
    if (strcmp(key, CLI_KERNELS_ARRAY) == 0 && cli_json_peek(&b->json) == '[') {
        read_rows(b);
        return;
    }
    json_object *value = cli_json_value(&b->json);
    uint64_t schema = 0;
    if (strcmp(key, CLI_JSON_INCOMPLETE) == 0) /* any value but false or null, to be safe */
        b->is_incomplete |=
            value && (!json_object_is_type(value, json_type_boolean) || json_object_get_boolean(value));
    if (strcmp(key, "schema") == 0) {
        b->has_schema = read_number(value, 1, &schema) && schema == CLI_JSON_SCHEMA;
        if (!b->has_schema)
            gfxd_fail(
                &b->err, GFXD_NO_OFFSET,
                "the baseline has schema %.40s, but this gfxdump reads only %d; write it again with this "
                "one, or use a newer one",
                json_object_to_json_string(value), CLI_JSON_SCHEMA);
    }
    json_object_put(value);
}

static void read_document(baseline *b) {
    if (cli_json_peek(&b->json) == '[')
        gfxd_fail(&b->err, GFXD_NO_OFFSET, "the JSON is an array, with no \"schema\" around it; " WAY_OUT);
    cli_json_expect(&b->json, '{');
    for (uint64_t count = 0; cli_json_has_next(&b->json, '}', count); count++) {
        json_object *key = cli_json_value(&b->json);
        if (!json_object_is_type(key, json_type_string))
            gfxd_fail(&b->err, GFXD_NO_OFFSET, "line %" PRIu64 ": a key is expected there", b->json.line);
        else if (cli_json_expect(&b->json, ':'))
            read_member(b, json_object_get_string(key));
        json_object_put(key);
    }
    if (cli_json_peek(&b->json) >= 0)
        gfxd_fail(&b->err, GFXD_NO_OFFSET,
                  "line %" PRIu64 ": more follows the JSON document (written with >>?)", b->json.line);
    if (!b->has_schema || !b->has_kernels)
        gfxd_fail(&b->err, GFXD_NO_OFFSET, "the JSON has no %s; " WAY_OUT,
                  b->has_kernels ? "\"schema\"" : "\"" CLI_KERNELS_ARRAY "\" array");
    if (b->is_incomplete)
        gfxd_fail(&b->err, GFXD_NO_OFFSET,
                  "the baseline is incomplete, because the run that wrote it failed; " WRITE_AGAIN);
    if (!b->row_number)
        gfxd_fail(&b->err, GFXD_NO_OFFSET,
                  "the baseline is empty, so there is no kernel to compare; " WRITE_AGAIN);
    gfxd_pass_on(&b->err, &b->row_err);
}

/* By a byte order mark, or by a brace that is two bytes wide. */
static bool is_utf16(gfxd_text head) {
    static const char starts[][2] = {{'\xff', '\xfe'}, {'\xfe', '\xff'}, {'{', 0}, {0, '{'}};
    for (size_t i = 0; i < GFXD_COUNT(starts); i++)
        if (head.size >= sizeof *starts && memcmp(head.data, starts[i], sizeof *starts) == 0)
            return true;
    return false;
}

/* Returns whether it is meant as a baseline. */
static bool read_if_json(baseline *b, gfxd_range range) {
    char buffer[512];
    gfxd_reader r = gfxd_range_head(range, buffer, sizeof buffer, &b->err);
    const gfxd_text head = gfxd_read_text(&r, r.size);
    b->diff->sides[b->side].is_text = !memchr(head.data, '\0', head.size);
    if (is_utf16(head)) {
        gfxd_fail(
            &b->err, GFXD_NO_OFFSET,
            "the text is UTF-16, as Windows PowerShell's > writes it, but a baseline must be UTF-8; save "
            "it with 'Out-File -Encoding utf8', or convert it with 'iconv -f UTF-16 -t UTF-8'");
        return true;
    }
    cli_json_open(&b->json, gfxd_range_from(range, gfxd_byte_order_mark_size(head)), &b->err);
    const int first = cli_json_peek(&b->json);
    const bool is_json = first == '{' || first == '[';
    b->diff->inventory.has_baseline |= is_json;
    if (is_json)
        read_document(b);
    cli_json_close(&b->json);
    return is_json;
}

void cli_diff_read_baseline(cli_diff_state *diff, gfxd_side which) {
    cli_diff_side *side = &diff->sides[which];
    if (side->files.count != 1 || side->files.items->searched)
        return;
    baseline b = {diff, which};
    const gfxd_range range =
        cli_file_open(side->files.items, &(gfxd_error){0}); /* the walk will say why not */
    side->has_code = side->is_baseline = range.source && read_if_json(&b, range);
    gfxd_source_release(range.source);
    if (!side->is_baseline)
        return;
    cli_files_free(&side->files); /* a pipe's bytes are as many as a file's */
    side->files = (cli_files){0};
    if (diff->options->shows_code)
        gfxd_fail(&b.err, GFXD_NO_OFFSET,
                  "a baseline holds no instructions, so --code needs the binary itself");
    side->is_unreadable = gfxd_failed(&b.err);
    if (side->is_unreadable)
        cli_run_fail(diff->run, "%s: %s", cli_diff_name_of(side), b.err.what);
}
