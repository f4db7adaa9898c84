#include "query/query.h"

#include <stdlib.h>

bool gfxd_query_takes(const gfxd_query_type *type, const gfxd_option *shared) {
    for (size_t i = 0; i < GFXD_COUNT(type->without) && type->without[i]; i++)
        if (strcmp(type->without[i], shared->name) == 0)
            return false;
    return true;
}

static bool has_options(gfxd_request *r) {
    if (r->options)
        return true;
    r->options = gfxd_arena_alloc(&r->arena, r->type->options_size, 1, &r->err);
    if (r->options)
        memset(r->options, 0, r->type->options_size);
    return r->options;
}

void gfxd_request_set(gfxd_request *r, const char *name, const char *value) {
    const gfxd_option *own = gfxd_option_find(r->type->options, name),
                      *shared = gfxd_option_find(gfxd_selection_options, name);
    shared = shared ? shared : gfxd_option_find(gfxd_reading_options, name);
    if (own && has_options(r))
        gfxd_option_apply(own, r->options, value, &r->arena, &r->err);
    else if (shared && gfxd_query_takes(r->type, shared))
        gfxd_option_apply(shared, &r->scope, value, &r->arena, &r->err);
    else
        gfxd_fail(&r->err, GFXD_NO_OFFSET, "'%s' does not take --%s", r->type->name, name);
}

void gfxd_request_add_input(gfxd_request *r, const char *name, gfxd_source *buffer) {
    gfxd_inputs *inputs = &r->scope.inputs;
    const char **items = (const char **)gfxd_arena_grow(&r->arena, (void *)inputs->items, inputs->count,
                                                        sizeof(const char *), &r->err);
    gfxd_source **buffers = (gfxd_source **)gfxd_arena_grow(&r->arena, (void *)inputs->buffers, inputs->count,
                                                            sizeof(gfxd_source *), &r->err);
    if (!items || !buffers)
        return;
    items[inputs->count] = name;
    buffers[inputs->count] = buffer;
    *inputs = (gfxd_inputs){items, inputs->count + 1, buffers};
}

bool gfxd_request_prepare(gfxd_request *r) {
    r->scope.kernels_are_functions = r->type->selects_functions;
    if (!r->scope.inputs.count)
        gfxd_fail(&r->err, GFXD_NO_OFFSET, "no input: name a file, a directory or -");
    if (r->type->options_size && has_options(r) && r->type->prepare && !gfxd_failed(&r->err))
        r->type->prepare(r->options, &r->scope, &r->err);
    return !gfxd_failed(&r->err);
}

gfxd_outcome gfxd_request_answer(const gfxd_request *r, gfxd_client *client, const gfxd_view *view) {
    gfxd_run *run = gfxd_run_start(&r->scope, client);
    if (!run)
        return GFXD_TROUBLE;
    run->options = r->options;
    run->view = view;
    run->output.outlasts_reader = r->type->outlasts_reader;
    void *state = run->view_state = calloc(1, view->state_size + 1);
    if (state) {
        r->type->answer(run);
        gfxd_rows_finish(run);
    } else {
        gfxd_run_fail(run, "out of memory");
    }
    const gfxd_outcome outcome = gfxd_run_end(run);
    free(state);
    return outcome;
}
