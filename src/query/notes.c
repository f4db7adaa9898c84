#include "base/escape.h"
#include "cli/commands.h"
#include "cli/job.h"
#include "cli/origin.h"
#include "cli/tree.h"
#include "kernel/metadata.h"
#include "kernel/note.h"
#include "kernel/old_metadata.h"

#include <inttypes.h>
#include <stdio.h>

enum { OWNER = CLI_ORIGIN_COUNT, TYPE, TYPE_NAME, SIZE, VALUE, BYTES, ERROR, COLUMN_COUNT };

static const cli_column columns[COLUMN_COUNT] = {
    CLI_ORIGIN_COLUMNS, [OWNER] = {"owner"}, [TYPE] = {"type"},   [TYPE_NAME] = {"type_name"},
    [SIZE] = {"size"},  [VALUE] = {"value"}, [BYTES] = {"bytes"}, [ERROR] = {"error"},
};

/* A note, or without one the bytes that follow the last whole note. */
typedef struct {
    const gfxd_note *note;
    gfxd_text bytes, value;
    char fault[sizeof(gfxd_error) + 32]; /* empty if it is sound */
} entry;

static void describe_fault(entry *e, const gfxd_error *err) {
    if (gfxd_failed(err) && err->offset != GFXD_NO_OFFSET)
        (void)snprintf(e->fault, sizeof e->fault, "at 0x%" PRIx64 ": %s", err->offset, err->what);
    else
        (void)snprintf(e->fault, sizeof e->fault, "%s", err->what);
}

static void write_value(gfxd_out *out, const void *value) {
    cli_tree_json(out, *(const gfxd_text *)value);
}

static void write_row(const cli_job *job, gfxd_out *out, const entry *e) {
    const gfxd_note *note = e->note;
    cli_cell cells[COLUMN_COUNT] = {
        [OWNER] = note ? cli_text(note->owner) : cli_string(NULL),
        [TYPE] = cli_number(note ? note->type : GFXD_UNKNOWN),
        [TYPE_NAME] = cli_string(note ? gfxd_note_type_name(note) : NULL),
        [SIZE] = cli_number(e->bytes.size),
        [VALUE] = e->value.size ? cli_tree(write_value, &e->value) : cli_string(NULL),
        [BYTES] = e->value.size ? cli_string(NULL) : cli_hex(e->bytes),
        [ERROR] = cli_string(e->fault[0] ? e->fault : NULL),
    };
    cli_origin_fill(job->run, job->image, cells);
    cli_table_row(job->context, out, cells);
}

static void write_undecoded(gfxd_out *out, gfxd_text bytes) {
    enum { BYTES_A_LINE = 32, BYTES_A_GROUP = 4 };
    gfxd_out_string(out, bytes.size ? "bytes: |" : "bytes: \"\"");
    for (size_t i = 0; i < bytes.size; i++) {
        if (i % BYTES_A_GROUP == 0)
            gfxd_out_string(out, i % BYTES_A_LINE ? " " : "\n  ");
        gfxd_out_hex(out, (uint8_t)bytes.data[i], 2);
    }
    gfxd_out_char(out, '\n');
}

static void write_title(gfxd_out *out, const gfxd_note *note) {
    const char *type_name = gfxd_note_type_name(note);
    gfxd_out_format(out, ": %s (owner ", type_name ? type_name : "unknown note");
    gfxd_out_printable(out, note->owner);
    gfxd_out_format(out, ", type %" PRIu32 ", %zu bytes)", note->type, note->data.size);
}

static void write_document(const cli_job *job, gfxd_out *out, const entry *e) {
    const bool color = job->run->console.color;
    gfxd_out_string(out, color ? CLI_BOLD "# " : "# ");
    cli_write_place(out, job->image);
    if (e->note)
        write_title(out, e->note);
    else
        gfxd_out_format(out, ": %zu bytes that are no whole note", e->bytes.size);
    if (e->fault[0]) {
        gfxd_out_string(out, "\n# malformed ");
        gfxd_out_printable(out, gfxd_text_of(e->fault));
    }
    gfxd_out_string(out, color ? CLI_PLAIN "\n---\n" : "\n---\n");
    if (e->value.size)
        cli_tree_yaml(out, e->value, color);
    else
        write_undecoded(out, e->bytes);
    gfxd_out_string(out, "...\n");
}

static void write_entry(cli_job *job, gfxd_out *out, const entry *e) {
    if (job->run->options->format == CLI_TEXT)
        write_document(job, out, e);
    else
        write_row(job, out, e);
    job->found = true;
}

static bool is_selected(void *run, gfxd_text name) {
    return cli_run_selects(run, name);
}

/* What -k leaves of a note. A pipeline's stages share their registers, so its metadata stays whole. */
static gfxd_text selected_part(cli_job *job, const gfxd_note *note, gfxd_text value, bool keeps_pipeline) {
    const gfxd_note_role role = value.size ? gfxd_note_role_of(note) : GFXD_NOTE_OTHER;
    if (role == GFXD_NOTE_OLD_METADATA)
        return gfxd_old_metadata_select(value, is_selected, job->run, &job->elf.arena, &job->err);
    if (role != GFXD_NOTE_OTHER && keeps_pipeline)
        return value;
    return role == GFXD_NOTE_METADATA
               ? gfxd_metadata_select(note, is_selected, job->run, &job->elf.arena, &job->err)
               : (gfxd_text){"", 0};
}

static bool is_selected_pipeline(cli_job *job) {
    if (job->elf.header.osabi != GFXD_OSABI_PAL)
        return false;
    const gfxd_kernel_list stages = gfxd_kernels_load(&job->elf, GFXD_FROM_DESCRIPTORS, &job->err);
    bool selected = false;
    for (size_t i = 0; i < stages.count; i++)
        selected |= cli_run_selects(job->run, stages.items[i].name);
    return selected;
}

static void show_notes(cli_job *job, gfxd_out *out) {
    const cli_options *options = job->run->options;
    gfxd_error damage = {0};
    const gfxd_notes notes = gfxd_elf_notes(&job->elf, &damage);
    gfxd_pass_on(&job->err, &damage);
    const bool keeps_pipeline = options->kernels.count && is_selected_pipeline(job);
    for (size_t i = 0; i < notes.count; i++) {
        const gfxd_note *note = &notes.items[i];
        gfxd_error fault = {0};
        entry e = {note, note->data, gfxd_note_value(note, &job->elf.arena, &fault)};
        gfxd_pass_on(&job->err, &fault);
        describe_fault(&e, &fault);
        if (options->kernels.count)
            e.value = selected_part(job, note, e.value, keeps_pipeline);
        if (e.value.size || !options->kernels.count)
            write_entry(job, out, &e);
    }
    if (notes.rest.size && !options->kernels.count) {
        entry e = {NULL, notes.rest};
        describe_fault(&e, &damage);
        write_entry(job, out, &e);
    }
}

int cli_notes(const cli_options *options) {
    cli_run *run = cli_run_start(options);
    if (!run)
        return CLI_EXIT_TROUBLE;
    cli_table table;
    cli_table_init(&table, run, (cli_layout){"notes", columns, COLUMN_COUNT, NULL});
    cli_table_begin(&table);
    cli_run_jobs(run, (cli_work){show_notes, NULL, &table, CLI_CODE_OBJECTS, "notes"});
    cli_table_end(&table);
    return cli_run_end(run);
}
