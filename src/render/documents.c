#include "render/documents.h"

#include "record/csv.h"
#include "record/json.h"

typedef struct {
    bool has_begun;
} json_document;

/* Every row starts with a comma, and the output drops the first. */
static void begin_json(gfxd_run *run, const gfxd_list *all) {
    (void)all;
    json_document *document = run->view_state;
    gfxd_out *out = &run->output.out;
    if (!run->table->name)
        return;
    if (!document->has_begun)
        gfxd_out_format(out, "{\"schema\": %d", GFXD_JSON_SCHEMA);
    document->has_begun = true;
    gfxd_out_format(out, ", \"%s\": %s", run->table->name, run->table->is_single ? "" : "[");
    gfxd_out_flush(out);
    run->output.skip = !run->table->is_single;
}

static void write_json_row(gfxd_run *run, const void *row, gfxd_out *out) {
    if (!run->table->name)
        return;
    if (!run->table->is_single)
        gfxd_out_string(out, ",\n");
    gfxd_write_json(out, run->table->keys, run->parts, row);
}

static void end_json(gfxd_run *run) {
    gfxd_out *out = &run->output.out;
    if (!run->table->name || run->table->is_single)
        return;
    gfxd_out_flush(out);
    gfxd_out_string(out, run->output.skip ? "]" : "\n]");
    run->output.skip = 0;
}

static void finish_json(gfxd_run *run) {
    if (((const json_document *)run->view_state)->has_begun)
        gfxd_out_string(&run->output.out,
                        gfxd_run_is_complete(run) ? "}\n" : ", \"" GFXD_JSON_INCOMPLETE "\": true}\n");
}

const gfxd_view gfxd_json_view = {begin_json, write_json_row, end_json, finish_json, sizeof(json_document)};

/* It has the first table alone. */
typedef struct {
    const gfxd_table *table;
    gfxd_csv csv;
} csv_document;

static void begin_csv(gfxd_run *run, const gfxd_list *all) {
    (void)all;
    csv_document *document = run->view_state;
    if (document->table || !run->table->name)
        return;
    document->table = run->table;
    gfxd_csv_begin(&document->csv, &run->output.out, run->table->keys, run->parts);
}

static void write_csv_row(gfxd_run *run, const void *row, gfxd_out *out) {
    const csv_document *document = run->view_state;
    if (document->table == run->table)
        gfxd_csv_write(&document->csv, out, row);
}

const gfxd_view gfxd_csv_view = {begin_csv, write_csv_row, .state_size = sizeof(csv_document),
                                 .is_flat = true};
