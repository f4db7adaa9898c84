/* A copy of a file with only the GPU code that some devices need. It is planned first, which reads little and
 * writes nothing; the caller then emits the plan's output and has that verified. */
#ifndef GFXD_REWRITE_PRUNE_H
#define GFXD_REWRITE_PRUNE_H

#include "container/walk.h"
#include "rewrite/patchwork.h"

typedef struct {
    const char *const *keep; /* as for gfxd_target_matches */
    size_t keep_count;
    bool strips_debug, compresses;
    gfxd_limits limits;
    /* Is told of what is left as it was, and at most once of why the input is refused. It may be NULL. */
    void (*problem)(void *context, const gfxd_problem *problem);
    void *context;
} gfxd_prune_options;

/* One of the names to keep. */
typedef struct {
    const char *name;
    gfxd_target *devices; /* that it stands for, with each setting of their features */
    size_t device_count;
    bool is_served; /* by some bundle */
} gfxd_wish;

/* A bundle that has nothing for a wish. */
typedef struct {
    const gfxd_wish *wish;
    const char *member; /* or NULL */
    uint64_t bundle;
    const gfxd_text *kernels;
    size_t kernel_count;
} gfxd_gap;

/* Sizes are those before compression. */
typedef struct {
    gfxd_target target;
    uint64_t images, kept_images, bytes, kept_bytes;
} gfxd_target_saving;

/* It must stay where it is, and its input open. With no savings, the input has no GPU code. */
typedef struct {
    const gfxd_prune_options *options;
    gfxd_patchwork output;
    gfxd_wish *wishes; /* one for each name */
    gfxd_target_saving *savings;
    gfxd_gap *gaps;
    size_t saving_count, gap_count;
    uint32_t fingerprint; /* of the kept images, and of which bundle each wrapper record points at */
    gfxd_arena arena;
    gfxd_error err;
} gfxd_prune_plan;

/* Fails if the input is damaged or cannot be rewritten safely. Free the plan in any case. */
bool gfxd_prune(gfxd_prune_plan *plan, gfxd_range input, const gfxd_prune_options *options);
/* Whether `written` has the plan's bytes, and reads as a sound file with the images that were to be kept. */
bool gfxd_prune_verify(const gfxd_prune_plan *plan, gfxd_range written, gfxd_error *err);
void gfxd_prune_free(gfxd_prune_plan *plan);

#endif
