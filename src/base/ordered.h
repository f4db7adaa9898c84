/* Runs tasks on several threads, and delivers their output in the order of submission. */
#ifndef GFXD_BASE_ORDERED_H
#define GFXD_BASE_ORDERED_H

#include "base/out.h"

/* More threads than this would only wait for the one output stream, and each costs memory. */
enum { GFXD_MAX_THREADS = 16 };

typedef struct gfxd_ordered gfxd_ordered;

typedef struct {
    /* On any thread. No two tasks run at once with the same `worker`, which is below GFXD_MAX_THREADS. */
    void (*run)(void *argument, gfxd_out *out, unsigned worker);
    /* In order and one at a time, once the task's output is in the final `out`, to which it may add. */
    void (*finish)(void *argument, gfxd_out *out);
    void *argument;
} gfxd_task;

/* `threads` counts the caller's own. `out` belongs to the pool while any task is unfinished. */
gfxd_ordered *gfxd_ordered_create(unsigned threads, gfxd_out *out);
/* From the creating thread only, which runs tasks itself while the queue is full. */
void gfxd_ordered_submit(gfxd_ordered *pool, gfxd_task task);
/* Returns when every task has finished. */
void gfxd_ordered_wait(gfxd_ordered *pool);
/* Whether `out` has failed, so that further work would be wasted. */
bool gfxd_ordered_failed(const gfxd_ordered *pool);
/* Makes that true for another reason. Tasks still run and finish. */
void gfxd_ordered_give_up(gfxd_ordered *pool);
void gfxd_ordered_destroy(gfxd_ordered *pool);

#endif
