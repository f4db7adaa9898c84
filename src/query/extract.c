#include "query/extract.h"

#include "query/file_names.h"
#include "query/objects.h"
#include "query/shared_options.h"
#include "run/writer.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <unistd.h>

typedef struct {
    const char *output;
} extract_options;

typedef struct {
    gfxd_objects objects;
    gfxd_file_names names;
    int folder; /* -1 until there is something to put in it */
} extraction;

static void extract_image(gfxd_run *run, gfxd_image *image, void *context) {
    extraction *x = context;
    const char *folder = ((const extract_options *)run->options)->output;
    if (x->folder < 0)
        x->folder = gfxd_open_folder(folder);
    if (x->folder < 0) {
        gfxd_give_up_writing(run, "use the folder", folder, errno);
        return;
    }
    gfxd_error err = {0};
    const char *name = gfxd_file_name(&x->names, image, &err);
    while (name && gfxd_is_an_input(run, x->folder, name))
        name = gfxd_file_name(&x->names, image, &err);
    const int failure = name ? gfxd_write_file(run, x->folder, name, image->range, &err) : 0;
    if (gfxd_failed(&err)) {
        gfxd_run_report(run, image, &err);
        return;
    }
    char path[PATH_MAX + NAME_MAX + 1];
    (void)snprintf(path, sizeof path, "%s%s%s", folder, gfxd_text_ends(gfxd_text_of(folder), "/") ? "" : "/",
                   name);
    if (failure)
        gfxd_give_up_writing(run, "write", path, failure);
    else
        gfxd_objects_yield(&x->objects, image, path);
}

static void answer(gfxd_run *run) {
    run->walk.verifies_hashes = true;
    extraction x = {{run}, .folder = -1};
    gfxd_rows_begin(run, &gfxd_extracted_objects, 0);
    gfxd_run_walk(run, GFXD_WHOLE_IMAGES, extract_image, &x);
    gfxd_rows_end(run);
    gfxd_file_names_free(&x.names);
    if (x.folder >= 0)
        close(x.folder);
}

static void prepare(void *options, gfxd_scope *scope, gfxd_error *err) {
    (void)scope;
    if (!((const extract_options *)options)->output)
        gfxd_fail(err, GFXD_NO_OFFSET, "'extract' needs -o DIR");
}

static const gfxd_option options[] = {GFXD_OUTPUT_OPTION(extract_options, output, "DIR"), {0}};

const gfxd_query_type gfxd_extract_query = {
    "extract",
    "write each image to a file of its own",
    options,
    sizeof(extract_options),
    {&gfxd_extracted_objects},
    prepare,
    answer,
    .operands = "-o DIR INPUT...",
    .details = "Files are named after the input, the bundle and the target. No two images share a name. A\n"
               "file of that name from an earlier run is replaced. The folder is made if need be.\n",
    .examples = "  gfxdump extract -o objects librocrand.so\n"
                "  gfxdump extract -o objects -t gfx90a:xnack- librocsparse.so\n",
};
