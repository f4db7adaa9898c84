/* The one walker: it tells a format by its content, and descends until it reaches images. */
#ifndef GFXD_CONTAINER_WALK_H
#define GFXD_CONTAINER_WALK_H

#include "container/image.h"

typedef enum {
    GFXD_PROBLEM_UNREADABLE, /* damage, or GPU code in a form that we cannot read */
    GFXD_PROBLEM_UNOPENED,   /* an archive or the like, which may hold no GPU code at all */
} gfxd_problem;

typedef struct {
    /* Asked once for each image, where possible before any of its bytes is read. NULL takes all. */
    bool (*wants)(void *context, const gfxd_target *target);
    gfxd_image_visitor *image;
    /* The walk goes on with whatever is still readable. `place` may be empty. */
    void (*problem)(void *context, gfxd_problem problem, const char *place, const gfxd_error *err);
    void *context;
} gfxd_visitor;

/* `file` is the name that the images carry. */
void gfxd_walk(gfxd_range range, const char *file, const gfxd_visitor *visitor);

#endif
