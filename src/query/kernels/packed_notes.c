#include "query/kernels/packed_notes.h"

#include "analysis/intern.h"

typedef struct {
    gfxd_triton_note note;
    gfxd_error damage;
} entry;

struct gfxd_packed_notes {
    gfxd_intern_table by_member;
    gfxd_arena *arena; /* the file's */
    gfxd_error err;    /* a lack of memory */
};

static void read_member(void *context, const char *name, gfxd_range range) {
    gfxd_packed_notes *notes = context;
    if (!gfxd_text_ends(gfxd_text_of(name), GFXD_TRITON_NOTE))
        return;
    gfxd_interned *member = gfxd_intern(&notes->by_member, gfxd_text_of(name), notes->arena, &notes->err);
    entry *e = gfxd_arena_alloc(notes->arena, 1, sizeof *e, &notes->err);
    if (!member || !e)
        return;
    *e = (entry){0};
    e->note = gfxd_triton_read(range, notes->arena, &e->damage);
    if (member->value)
        gfxd_fail(&e->damage, GFXD_NO_OFFSET, "the package has several files of that name");
    member->value = e;
}

static bool wants_none(void *context, const gfxd_target *target) {
    (void)context, (void)target;
    return false;
}

static bool follows_none(void *context, const char *path) {
    (void)context, (void)path;
    return false;
}

static bool pass_image(void *context, gfxd_image *image) {
    (void)context, (void)image;
    return true;
}

/* The command's own walk reports damage. */
static void note_problem(void *context, const gfxd_problem *problem) {
    if (gfxd_lacks_memory(problem->err))
        gfxd_fail_no_memory(&((gfxd_packed_notes *)context)->err);
}

static gfxd_packed_notes *read_all(gfxd_file *file, gfxd_limits limits) {
    gfxd_packed_notes *notes = gfxd_arena_alloc(&file->notes_arena, 1, sizeof *notes, &(gfxd_error){0});
    if (!notes)
        return NULL;
    *notes = (gfxd_packed_notes){.arena = &file->notes_arena};
    gfxd_file whole = *file;
    whole.image = 0;
    gfxd_file_walk(&whole, (gfxd_walk_options){limits, GFXD_READ_NAMES},
                   &(gfxd_visitor){wants_none, pass_image, note_problem, notes, follows_none, read_member});
    return notes;
}

bool gfxd_packed_note(gfxd_job *job, const char *member, gfxd_triton_note *note, gfxd_error *damage) {
    gfxd_file *file = &job->run->files.items[job->file - job->run->files.items];
    pthread_mutex_lock(&job->run->lock);
    if (!file->notes)
        file->notes = read_all(file, job->run->scope->walk.limits);
    gfxd_packed_notes *notes = file->notes;
    const gfxd_interned *found =
        notes ? gfxd_intern(&notes->by_member, gfxd_text_of(member), notes->arena, &notes->err) : NULL;
    const entry *e = found ? found->value : NULL;
    if (!notes || gfxd_failed(&notes->err))
        gfxd_fail_no_memory(&job->err);
    pthread_mutex_unlock(&job->run->lock);
    if (e && gfxd_pass_on(damage, &e->damage))
        *note = e->note;
    return e != NULL;
}
