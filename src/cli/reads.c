#include "cli/reads.h"

#include "base/number.h"
#include "base/source.h"
#include "base/text.h"

#define HAVE_DECL_BASENAME 1 /* or libiberty's header declares its own */
#include <libiberty/libiberty.h>
#include <pthread.h>
#include <search.h>
#include <stdatomic.h>
#include <unistd.h>

typedef struct {
    uint64_t device, inode;
    cli_read_state state;
} record;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER; /* guards the next two */
static void *records;                                    /* a search tree */
static gfxd_arena arena;
static atomic_bool has_gaps, has_standard_input;

static int compare_records(const void *left, const void *right) {
    const record *a = left, *b = right;
    return a->device != b->device ? gfxd_compare(a->device, b->device) : gfxd_compare(a->inode, b->inode);
}

static record *find(const struct stat *file) {
    record *const *found =
        (record *const *)tfind(&(record){file->st_dev, file->st_ino}, &records, compare_records);
    return found ? *found : NULL;
}

void cli_note_read_as(const struct stat *file, cli_read_state state) {
    pthread_mutex_lock(&lock);
    record *known = find(file);
    record *added = known ? NULL : gfxd_arena_alloc(&arena, 1, sizeof *added, &(gfxd_error){0});
    if (added)
        *added = (record){file->st_dev, file->st_ino, state};
    if (known)
        known->state = state > known->state ? state : known->state;
    else if (!added || !tsearch(added, &records, compare_records))
        has_gaps = true;
    pthread_mutex_unlock(&lock);
}

void cli_note_read(const char *path) {
    struct stat file;
    if (stat(path, &file) == 0)
        cli_note_read_as(&file, CLI_READ);
}

void cli_note_standard_input(void) {
    has_standard_input = true;
}

void cli_note_unknown_reads(void) {
    has_gaps = true;
}

cli_read_state cli_read_state_of(const struct stat *file) {
    struct stat input;
    if (has_standard_input && fstat(STDIN_FILENO, &input) == 0 && input.st_dev == file->st_dev &&
        input.st_ino == file->st_ino)
        return CLI_READ;
    pthread_mutex_lock(&lock);
    const record *known = find(file);
    const cli_read_state state = known ? known->state : CLI_NOT_READ;
    pthread_mutex_unlock(&lock);
    return state == CLI_NOT_READ && has_gaps ? CLI_MAY_BE_READ : state;
}

static void note_files_named_in(const char *path) {
    gfxd_error err = {0};
    gfxd_arena scratch = {0};
    gfxd_source *source = gfxd_source_open_regular(path, &err);
    if (source) {
        gfxd_reader r = gfxd_range_load(gfxd_source_range(source), &scratch, &err);
        char **words = buildargv(gfxd_text_copy(gfxd_read_text(&r, r.size), &scratch, &err).data);
        cli_note_response_files(words);
        freeargv(words);
    }
    if (gfxd_lacks_memory(&err))
        has_gaps = true;
    gfxd_source_release(source);
    gfxd_arena_free(&scratch);
}

/* libiberty expands them, and does not tell which files it has read. */
void cli_note_response_files(char *const *words) {
    for (; *words; words++) {
        struct stat file;
        if (**words != '@' || stat(*words + 1, &file) != 0 || cli_read_state_of(&file) != CLI_NOT_READ)
            continue;
        cli_note_read_as(&file, CLI_READ);
        note_files_named_in(*words + 1);
    }
}
