#include "cli/commands.h"
#include "cli/objects.h"

static void list_image(cli_run *run, gfxd_image *image, void *context) {
    cli_objects_row(context, image, NULL);
    if (run->console.out.failed)
        cli_run_stop(run);
}

int cli_list(const cli_options *options) {
    cli_run *run = cli_run_start(options);
    if (!run)
        return CLI_EXIT_TROUBLE;
    run->walk.reading = options->kernels.count ? GFXD_READ_IMAGES : GFXD_READ_NAMES;
    cli_objects objects;
    cli_objects_begin(&objects, run, false);
    cli_run_walk(run, CLI_WHOLE_IMAGES, list_image, &objects);
    cli_objects_end(&objects);
    return cli_run_end(run);
}
