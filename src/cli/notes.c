#include "base/escape.h"
#include "cli/commands.h"
#include "cli/job.h"
#include "cli/origin.h"
#include "cli/tree.h"
#include "kernel/metadata.h"
#include "kernel/note.h"
#include "kernel/old_metadata.h"

#include <inttypes.h>

enum { OWNER = CLI_ORIGIN_COUNT, TYPE, TYPE_NAME, SIZE, VALUE, BYTES, COLUMN_COUNT };

static const cli_column columns[COLUMN_COUNT] = {
    CLI_ORIGIN_COLUMNS, [OWNER] = {"owner"}, [TYPE] = {"type"},   [TYPE_NAME] = {"type_name"},
    [SIZE] = {"size"},  [VALUE] = {"value"}, [BYTES] = {"bytes"},
};

static void write_value(gfxd_out *out, const void *value) {
    cli_tree_json(out, *(const gfxd_text *)value);
}

static void write_row(const cli_job *job, gfxd_out *out, const gfxd_note *note, gfxd_text value) {
    cli_cell cells[COLUMN_COUNT] = {
        [OWNER] = cli_text(note->owner),
        [TYPE] = cli_number(note->type),
        [TYPE_NAME] = cli_string(gfxd_note_type_name(note)),
        [SIZE] = cli_number(note->data.size),
        [VALUE] = value.size ? cli_tree(write_value, &value) : cli_string(NULL),
        [BYTES] = value.size ? cli_string(NULL) : cli_hex(note->data),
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

static void write_document(const cli_job *job, gfxd_out *out, const gfxd_note *note, gfxd_text value) {
    const bool color = job->run->console.color;
    const char *type_name = gfxd_note_type_name(note);
    gfxd_out_string(out, color ? CLI_BOLD "# " : "# ");
    cli_write_place(out, job->image);
    gfxd_out_format(out, ": %s (owner ", type_name ? type_name : "unknown note");
    gfxd_out_printable(out, note->owner);
    gfxd_out_format(out, ", type %" PRIu32 ", %zu bytes)%s\n---\n", note->type, note->data.size,
                    color ? CLI_PLAIN : "");
    if (value.size)
        cli_tree_yaml(out, value, color);
    else
        write_undecoded(out, note->data);
    gfxd_out_string(out, "...\n");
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
    const gfxd_notes notes = gfxd_elf_notes(&job->elf, &job->err);
    const bool keeps_pipeline = options->kernels.count && is_selected_pipeline(job);
    for (size_t i = 0; i < notes.count; i++) {
        const gfxd_note *note = &notes.items[i];
        gfxd_text value = gfxd_note_value(note, &job->elf.arena, &job->err);
        if (options->kernels.count) {
            value = selected_part(job, note, value, keeps_pipeline);
            if (!value.size)
                continue;
        }
        if (options->format == CLI_TEXT)
            write_document(job, out, note, value);
        else
            write_row(job, out, note, value);
        job->found = true;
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
