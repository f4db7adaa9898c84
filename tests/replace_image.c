/* replace_image INPUT BUNDLE TARGET IMAGE OUTPUT [--compress]: a client of gfxd_rewrite that puts the bytes
 * of the file IMAGE in place of one target's image. BUNDLE counts from 0, through all members of the input.
 */
#include "rewrite/rewrite.h"

#include <stdio.h>
#include <stdlib.h>

enum { INPUT = 1, BUNDLE, TARGET, IMAGE, OUTPUT, COMPRESS };

typedef struct {
    uint64_t bundle, bundles_seen;
    const char *target;
    gfxd_range image;
} replacement;

static void decide(void *context, const gfxd_bundle_decisions *bundle) {
    replacement *r = context;
    if (r->bundles_seen++ != r->bundle)
        return;
    for (gfxd_decision *d = bundle->decisions; d < bundle->decisions + bundle->count; d++) {
        if (strcmp(d->target.id, r->target) == 0) {
            d->action = GFXD_REPLACE_IMAGE;
            gfxd_add_range(&d->content, r->image);
            return;
        }
    }
    gfxd_fail(bundle->err, GFXD_NO_OFFSET, "the bundle has no image for %s", r->target);
}

static void print_problem(void *context, const gfxd_problem *problem) {
    (void)context;
    (void)fprintf(stderr, "%s\n", problem->err->what);
}

static bool append(void *file, const char *data, size_t size) {
    return fwrite(data, 1, size, file) == size;
}

static bool write_and_verify(const gfxd_rewrite_plan *plan, const char *path, gfxd_error *err) {
    FILE *file = fopen(path, "wb");
    if (!file)
        return gfxd_fail_errno(err, GFXD_NO_OFFSET, "cannot create the output");
    const bool is_written = gfxd_piece_table_emit(&plan->output, append, file, err);
    if (fclose(file) != 0 || !is_written)
        return gfxd_fail_errno(err, GFXD_NO_OFFSET, "cannot write the output");
    gfxd_source *written = gfxd_source_open(path, err);
    const bool is_sound = written && gfxd_rewrite_verify(plan, gfxd_source_range(written), NULL, err);
    gfxd_source_release(written);
    return is_sound;
}

int main(int argc, char **argv) {
    if (argc <= OUTPUT)
        return 2;
    gfxd_error err = {0};
    gfxd_source *input = gfxd_source_open(argv[INPUT], &err), *image = gfxd_source_open(argv[IMAGE], &err);
    bool is_done = false;
    if (input && image) {
        replacement r = {strtoull(argv[BUNDLE], NULL, 0), 0, argv[TARGET], gfxd_source_range(image)};
        const gfxd_rewrite_client client = {decide, &r, .compresses = argc > COMPRESS,
                                            .problem = print_problem};
        gfxd_rewrite_plan plan;
        is_done = gfxd_rewrite(&plan, gfxd_source_range(input), &client) &&
                  write_and_verify(&plan, argv[OUTPUT], &err);
        gfxd_rewrite_free(&plan);
    }
    if (gfxd_failed(&err))
        print_problem(NULL, &(gfxd_problem){.err = &err});
    gfxd_source_release(input);
    gfxd_source_release(image);
    return !is_done;
}
