#include "run/reads.h"

#include "base/number.h"

#include <search.h>
#include <unistd.h>

typedef struct {
    uint64_t device, inode;
    gfxd_read_state state;
} record;

static int compare_records(const void *left, const void *right) {
    const record *a = left, *b = right;
    return a->device != b->device ? gfxd_compare(a->device, b->device) : gfxd_compare(a->inode, b->inode);
}

static record *find(gfxd_reads *reads, const struct stat *file) {
    record *const *found =
        (record *const *)tfind(&(record){file->st_dev, file->st_ino}, &reads->tree, compare_records);
    return found ? *found : NULL;
}

void gfxd_note_read_as(gfxd_reads *reads, const struct stat *file, gfxd_read_state state) {
    pthread_mutex_lock(&reads->lock);
    record *known = find(reads, file);
    record *added = known ? NULL : gfxd_arena_alloc(&reads->arena, 1, sizeof *added, &(gfxd_error){0});
    if (added)
        *added = (record){file->st_dev, file->st_ino, state};
    if (known)
        known->state = state > known->state ? state : known->state;
    else if (!added || !tsearch(added, &reads->tree, compare_records))
        reads->has_gaps = true;
    pthread_mutex_unlock(&reads->lock);
}

void gfxd_note_read(gfxd_reads *reads, const char *path) {
    struct stat file;
    if (stat(path, &file) == 0)
        gfxd_note_read_as(reads, &file, GFXD_READ);
}

gfxd_read_state gfxd_read_state_of(gfxd_reads *reads, const struct stat *file) {
    struct stat input;
    if (reads->has_standard_input && fstat(STDIN_FILENO, &input) == 0 && input.st_dev == file->st_dev &&
        input.st_ino == file->st_ino)
        return GFXD_READ;
    pthread_mutex_lock(&reads->lock);
    const record *known = find(reads, file);
    const gfxd_read_state state = known ? known->state : GFXD_NOT_READ;
    pthread_mutex_unlock(&reads->lock);
    return state == GFXD_NOT_READ && reads->has_gaps ? GFXD_MAY_BE_READ : state;
}

void gfxd_reads_free(gfxd_reads *reads) {
    tdestroy(reads->tree, gfxd_arena_keep);
    gfxd_arena_free(&reads->arena);
    pthread_mutex_destroy(&reads->lock);
}
