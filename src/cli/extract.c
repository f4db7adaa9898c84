/* `extract`: each image is written to a file of its own. */
#include "cli/commands.h"
#include "cli/file_names.h"
#include "cli/objects.h"
#include "cli/writer.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <unistd.h>

typedef struct {
    cli_objects objects;
    cli_file_names names;
    int folder; /* -1 until there is something to put in it */
} extraction;

static void extract_image(cli_run *run, gfxd_image *image, void *context) {
    extraction *x = context;
    const char *folder = run->options->output;
    if (x->folder < 0)
        x->folder = cli_open_folder(folder);
    if (x->folder < 0) {
        cli_give_up_writing(run, "use the folder", folder, errno);
        return;
    }
    gfxd_error err = {0};
    const char *name = cli_file_name(&x->names, image, &err);
    while (name && cli_is_an_input(run, x->folder, name))
        name = cli_file_name(&x->names, image, &err);
    const int failure = name ? cli_write_file(x->folder, name, image->range, &err) : 0;
    if (gfxd_failed(&err)) {
        cli_run_report(run, image, &err);
        return;
    }
    char path[PATH_MAX + NAME_MAX + 1];
    (void)snprintf(path, sizeof path, "%s%s%s", folder, gfxd_text_ends(gfxd_text_of(folder), "/") ? "" : "/",
                   name);
    if (failure)
        cli_give_up_writing(run, "write", path, failure);
    else
        cli_objects_row(&x->objects, image, path);
}

int cli_extract(const cli_options *options) {
    cli_run *run = cli_run_start(options);
    if (!run)
        return CLI_EXIT_TROUBLE;
    run->walk.verifies_hashes = true;
    extraction x = {.folder = -1};
    cli_objects_begin(&x.objects, run, true);
    cli_run_walk(run, CLI_WHOLE_IMAGES, extract_image, &x);
    cli_objects_end(&x.objects);
    cli_file_names_free(&x.names);
    if (x.folder >= 0)
        close(x.folder);
    return cli_run_end(run);
}
