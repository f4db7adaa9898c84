/* The walker behind the public interface. */
#include "container/walk.h"

#include <stdlib.h>

struct gfxd_input {
    gfxd_source *source;
    char path[]; /* empty for memory */
};

static gfxd_input *wrap(gfxd_source *source, const char *path, gfxd_error *own, gfxd_error *err) {
    gfxd_input *input = source ? malloc(sizeof *input + strlen(path) + 1) : NULL;
    if (input) {
        input->source = source;
        memcpy(input->path, path, strlen(path) + 1);
    } else {
        gfxd_fail_no_memory(own);
        gfxd_pass_on(err, own);
        gfxd_source_release(source);
    }
    return input;
}

gfxd_input *gfxd_input_open(const char *path, gfxd_error *err) {
    gfxd_error own = {0};
    return wrap(gfxd_source_open(path, &own), path, &own, err);
}

gfxd_input *gfxd_input_open_memory(const void *data, size_t size, gfxd_error *err) {
    gfxd_error own = {0};
    return wrap(gfxd_source_from_memory(data, size, &own), "", &own, err);
}

void gfxd_input_close(gfxd_input *input) {
    if (input)
        gfxd_source_release(input->source);
    free(input);
}

typedef struct {
    gfxd_image_visitor *visit;
    void *context;
    gfxd_error first;
} public_walk;

static bool pass_image(void *context, gfxd_image *image) {
    const public_walk *walk = context;
    return walk->visit(walk->context, image);
}

static void keep_problem(void *context, const gfxd_problem *problem) {
    public_walk *walk = context;
    const char *member = problem->member ? problem->member : "", *place = problem->place.text;
    if (!problem->is_warning)
        gfxd_fail(&walk->first, problem->err->offset, "%s%s%s%s%s", member, *member ? ": " : "", place,
                  *place ? ": " : "", problem->err->what);
}

bool gfxd_input_walk(const gfxd_input *input, gfxd_image_visitor *visit, void *context, gfxd_error *err) {
    public_walk walk = {.visit = visit, .context = context};
    gfxd_walk(gfxd_source_range(input->source), input->path, input->path[0] != '\0', &(gfxd_walk_options){0},
              &(gfxd_visitor){NULL, pass_image, keep_problem, &walk});
    return gfxd_pass_on(err, &walk.first);
}
