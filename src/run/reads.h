/* The files that a client's runs read, by identity rather than by name, so that none of them is written to.
 * Any thread may call these. */
#ifndef GFXD_RUN_READS_H
#define GFXD_RUN_READS_H

#include "base/arena.h"

#include <pthread.h>
#include <stdatomic.h>
#include <sys/stat.h>

/* Each outranks those before it. */
typedef enum {
    GFXD_NOT_READ,
    GFXD_WRITTEN,     /* by one of those runs, and so not to be lost either */
    GFXD_MAY_BE_READ, /* memory ran out, so the record has gaps */
    GFXD_SEARCHED,    /* only because it is in a folder that was named */
    GFXD_READ,
} gfxd_read_state;

/* Start from {PTHREAD_MUTEX_INITIALIZER}. */
typedef struct {
    pthread_mutex_t lock; /* guards the next two */
    void *tree;
    gfxd_arena arena;
    atomic_bool has_gaps; /* a lack of memory has hidden some */
    atomic_bool has_standard_input;
} gfxd_reads;

/* Call it for any file that is read beside the inputs. A path that leads nowhere is passed over. */
void gfxd_note_read(gfxd_reads *reads, const char *path);
void gfxd_note_read_as(gfxd_reads *reads, const struct stat *file, gfxd_read_state state);
gfxd_read_state gfxd_read_state_of(gfxd_reads *reads, const struct stat *file);
void gfxd_reads_free(gfxd_reads *reads);

#endif
