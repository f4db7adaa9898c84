#include "query/list.h"

#include "query/objects.h"

static void list_image(gfxd_run *run, gfxd_image *image, void *objects) {
    gfxd_objects_yield(objects, image, NULL);
    if (run->output.out.failed)
        gfxd_run_stop(run);
}

static void answer(gfxd_run *run) {
    run->walk.reading = run->scope->kernels.count ? GFXD_READ_IMAGES : GFXD_READ_NAMES;
    gfxd_rows_begin(run, &gfxd_listed_objects, 0);
    gfxd_run_walk(run, GFXD_WHOLE_IMAGES, list_image, &(gfxd_objects){run});
    gfxd_rows_end(run);
}

const gfxd_query_type gfxd_list_query = {
    "list",
    "one row for each GPU image",
    .tables = {&gfxd_listed_objects},
    .answer = answer,
    .details = "With --json or --csv each row has a URI, which any command takes as an input.\n",
    .examples = "  gfxdump list librocrand.so\n"
                "  gfxdump list -t 'gfx9*' --csv librocrand.so\n",
};
