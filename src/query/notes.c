#include "query/notes.h"

#include "kernel/kernel.h"
#include "kernel/metadata.h"
#include "kernel/note.h"
#include "kernel/old_metadata.h"
#include "run/job.h"

#include <inttypes.h>
#include <stdio.h>

static const gfxd_key keys[] = {
    {GFXD_KEY_INLINE(gfxd_note_row, origin, gfxd_origin_keys)},
    {GFXD_KEY(gfxd_note_row, owner)},
    {GFXD_KEY(gfxd_note_row, type)},
    {GFXD_KEY(gfxd_note_row, type_name)},
    {GFXD_KEY(gfxd_note_row, size)},
    {GFXD_KEY_AS(gfxd_note_row, value, "value", GFXD_KIND_TREE), .flags = GFXD_NULL_IF_EMPTY},
    {GFXD_KEY_AS(gfxd_note_row, bytes, "bytes", GFXD_KIND_BYTES)},
    {GFXD_KEY(gfxd_note_row, error)},
    GFXD_END_OF_KEYS,
};

static const gfxd_table table = {"notes", keys};

/* Completes a row that has all of its bytes, and yields it. */
static void yield_note(gfxd_job *job, gfxd_out *out, gfxd_note_row row, const gfxd_error *fault) {
    char located[sizeof *fault + 32];
    row.origin = gfxd_origin_of(job->run, job->image);
    row.image = job->image;
    row.size = row.bytes.size;
    if (row.value.size)
        row.bytes = (gfxd_text){0};
    else if (!row.size)
        row.bytes = gfxd_text_of("");
    row.error = gfxd_failed(fault) ? fault->what : NULL;
    if (row.error && fault->offset != GFXD_NO_OFFSET) {
        (void)snprintf(located, sizeof located, "at 0x%" PRIx64 ": %s", fault->offset, fault->what);
        row.error = located;
    }
    gfxd_yield(job->run, &row, out);
    job->found = true;
}

static bool is_selected(void *run, gfxd_text name) {
    return gfxd_run_selects(run, name);
}

/* What -k leaves of a note. A pipeline's stages share their registers, so its metadata stays whole. */
static gfxd_text selected_part(gfxd_job *job, const gfxd_note *note, gfxd_text value, bool keeps_pipeline) {
    const gfxd_note_role role = value.size ? gfxd_note_role_of(note) : GFXD_NOTE_OTHER;
    if (role == GFXD_NOTE_OLD_METADATA)
        return gfxd_old_metadata_select(value, is_selected, job->run, &job->elf.arena, &job->err);
    if (role != GFXD_NOTE_OTHER && keeps_pipeline)
        return value;
    return role == GFXD_NOTE_METADATA
               ? gfxd_metadata_select(note, is_selected, job->run, &job->elf.arena, &job->err)
               : (gfxd_text){"", 0};
}

static bool is_selected_pipeline(gfxd_job *job) {
    if (job->elf.header.osabi != GFXD_OSABI_PAL)
        return false;
    const gfxd_kernel_list stages = gfxd_kernels_load(&job->elf, GFXD_FROM_DESCRIPTORS, &job->err);
    bool selected = false;
    for (size_t i = 0; i < stages.count; i++)
        selected |= gfxd_run_selects(job->run, stages.items[i].name);
    return selected;
}

static void yield_notes(gfxd_job *job, gfxd_out *out) {
    const bool selects_kernels = job->run->scope->kernels.count;
    gfxd_error damage = {0};
    const gfxd_notes notes = gfxd_elf_notes(&job->elf, &damage);
    gfxd_pass_on(&job->err, &damage);
    const bool keeps_pipeline = selects_kernels && is_selected_pipeline(job);
    for (size_t i = 0; i < notes.count; i++) {
        const gfxd_note *note = &notes.items[i];
        gfxd_error fault = {0};
        gfxd_note_row row = {.owner = note->owner,
                             .type = note->type,
                             .type_name = gfxd_note_type_name(note),
                             .value = gfxd_note_value(note, &job->elf.arena, &fault),
                             .bytes = note->data};
        gfxd_pass_on(&job->err, &fault);
        if (selects_kernels)
            row.value = selected_part(job, note, row.value, keeps_pipeline);
        if (row.value.size || !selects_kernels)
            yield_note(job, out, row, &fault);
    }
    if (notes.rest.size && !selects_kernels)
        yield_note(job, out, (gfxd_note_row){.type = GFXD_UNKNOWN, .bytes = notes.rest}, &damage);
}

static void answer(gfxd_run *run) {
    gfxd_rows_begin(run, &table, 0);
    gfxd_run_jobs(run, (gfxd_work){yield_notes, .wanted = GFXD_CODE_OBJECTS, .sought = "notes"});
    gfxd_rows_end(run);
}

const gfxd_query_type gfxd_notes_query = {
    "notes",
    "every ELF note, with the metadata as YAML or JSON",
    .tables = {&table},
    .answer = answer,
    .details = "The text is a YAML stream: a comment and one document for each note.\n",
    .examples = "  gfxdump notes -t gfx1030 librocrand.so\n"
                "  gfxdump notes --json kernel.co | jq '.notes[].value.\"amdhsa.target\"'\n",
};
