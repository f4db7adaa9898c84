/* A file, and a byte that chooses the options. What prune accepts must give a sound copy with the kept code.
 */
#include "rewrite/prune.h"
#include "support.h"

#include <stdlib.h>

enum { MOST_UNPACKED = 1 << 20, MOST_WRITTEN = 16 << 20 };

#define KEPT "gfx900"

typedef struct {
    bool compares_bytes;
    uint64_t images, problems;
    uint64_t kept; /* a hash of the images for KEPT, in order */
} contents;

static bool on_image(void *context, gfxd_image *image) {
    contents *c = context;
    c->images++;
    if (!gfxd_target_matches(&image->target, KEPT) || !image->range.size)
        return true;
    gfxd_error err = {0};
    gfxd_arena arena = {0};
    const gfxd_reader bytes = gfxd_range_load(image->range, &arena, &err);
    c->kept = hash_of(hash_of(c->kept, image->target.id, strlen(image->target.id)), bytes.data,
                      c->compares_bytes ? bytes.size : 0);
    gfxd_arena_free(&arena);
    return true;
}

static void on_problem(void *context, const gfxd_problem *problem) {
    contents *c = context;
    EXPECT(gfxd_failed(problem->err) && !lacks_memory(problem->err));
    c->problems += !problem->is_warning;
}

static contents contents_of(gfxd_source *source, const gfxd_prune_options *options) {
    contents c = {!options->strips_debug};
    gfxd_walk(gfxd_source_range(source), "-", false, &(gfxd_walk_options){options->limits},
              &(gfxd_visitor){NULL, on_image, on_problem, &c});
    return c;
}

static bool append(void *context, const char *data, size_t size) {
    char **end = context;
    *end = mempcpy(*end, data, size);
    return true;
}

static gfxd_source *written(const gfxd_prune_plan *plan) {
    gfxd_error err = {0};
    EXPECT(plan->rewrite.output.size <= MOST_WRITTEN);
    char *start = malloc((size_t)plan->rewrite.output.size), *end = start;
    EXPECT(start && gfxd_piece_table_emit(&plan->rewrite.output, append, (void *)&end, &err));
    EXPECT((uint64_t)(end - start) == plan->rewrite.output.size);
    return gfxd_source_adopt(start, (size_t)plan->rewrite.output.size, &err);
}

static void check_copy(const gfxd_prune_plan *plan, gfxd_source *input) {
    gfxd_source *copy = written(plan);
    gfxd_error err = {0};
    EXPECT(copy);
    /* For a gap it lists the kernels of an image that it has not read before, and may meet damage there. */
    expect_none(gfxd_prune_verify(plan, gfxd_source_range(copy), &err) || plan->gap_count ? NULL : err.what);
    const contents before = contents_of(input, plan->options), after = contents_of(copy, plan->options);
    EXPECT(!before.problems && !after.problems);
    EXPECT(after.kept == before.kept && after.images <= before.images);
    gfxd_source_release(copy);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const char *const keep[] = {KEPT, "gfx90a:xnack-"};
    if (size < 2)
        return -1;
    const unsigned choice = data[size - 1];
    contents said = {0};
    const gfxd_prune_options options = {keep,
                                        1 + (choice & 1),
                                        .strips_debug = choice & 2,
                                        .compresses = (choice & 12) == 12, /* seldom, since it is slow */
                                        {.size = MOST_UNPACKED},
                                        on_problem,
                                        &said};
    gfxd_source *input = gfxd_source_from_fd(file_with(data, size - 1), &(gfxd_error){0});
    EXPECT(input);
    gfxd_prune_plan plan = {0};
    const bool is_planned = gfxd_prune(&plan, gfxd_source_range(input), &options);
    EXPECT(said.problems == !is_planned);
    if (is_planned && plan.saving_count)
        check_copy(&plan, input);
    gfxd_prune_free(&plan);
    gfxd_source_release(input);
    return 0;
}
