/* `roc-obj-ls`: a line for each entry of each bundle, with its URI. */
#include "compat/roc_obj_ls.h"

#include "base/escape.h"
#include "base/text.h"
#include "compat/flags.h"
#include "run/run.h"
#include "run/uri.h"

#include <inttypes.h>
#include <stdio.h>

/* The original dies with errno, which is 2 for a missing file, or else with 255. */
enum { UNREADABLE = 2, NO_CODE = 255 };
enum { ID_WIDTH = 40, SCHEME_PADDING = 28 };

typedef struct {
    bool is_verbose;
    uint64_t number; /* of the bundle, counted from 1 across all inputs */
    const gfxd_file *file;
    gfxd_image *last;
    uint64_t in_file, in_holder; /* how many GPU images have been */
} listing;

static bool is_in_same_bundle(const gfxd_image *a, const gfxd_image *b) {
    return a->bundle == b->bundle && a->bundle != GFXD_UNKNOWN && strcmp(a->label, b->label) == 0;
}

static void end_bundle(listing *l, gfxd_out *out) {
    if (l->last && l->is_verbose)
        gfxd_out_char(out, '\n');
}

/* Where its bytes are not in the file as they are, it goes by its index in what they are unpacked from. */
static gfxd_uri uri_of(listing *l, const gfxd_file *file, const gfxd_image *image) {
    const bool is_host = gfxd_is_host_id(image->entry_id);
    l->in_file += !is_host;
    l->in_holder += !is_host;
    if (image->in_file)
        return (gfxd_uri){file->path, image->range.offset, image->range.size};
    if (is_host)
        return (gfxd_uri){file->path, image->holder.offset, 0};
    if (image->holder.size)
        return (gfxd_uri){file->path, image->holder.offset, image->holder.size, .image = l->in_holder};
    return (gfxd_uri){file->path, file->offset,
                      file->size == UINT64_MAX ? file->weight - file->offset : file->size,
                      .image = file->image ? file->image : l->in_file};
}

/* A script splits the line at spaces, so there is none inside an id. */
static void write_id(gfxd_out *out, const gfxd_image *image) {
    char id[GFXD_MAX_ID_SIZE + 1];
    (void)snprintf(id, sizeof id, "%s%s", image->entry_id ? image->entry_id : "none-amdgcn-amd-amdhsa--",
                   image->entry_id ? "" : gfxd_target_name(&image->target));
    for (char *space = id; (space = strchr(space, ' '));)
        *space = '_';
    const size_t width = gfxd_printable_width(gfxd_text_of(id));
    gfxd_out_printable(out, gfxd_text_of(id));
    gfxd_out_repeat(out, ' ', (width < ID_WIDTH ? ID_WIDTH - width : 0) + SCHEME_PADDING);
}

static void list_image(gfxd_run *run, gfxd_image *image, void *context) {
    listing *l = context;
    gfxd_out *out = gfxd_run_out(run);
    if (l->file != run->file || !is_in_same_bundle(l->last, image)) {
        end_bundle(l, out);
        l->number++;
        l->in_holder = 0;
        l->in_file = l->file == run->file ? l->in_file : 0;
        if (l->is_verbose)
            gfxd_out_format(out, "%-8s%-*s%35s\n", "Bundle#", ID_WIDTH, "Entry ID:", "URI:");
    }
    gfxd_image_release(l->last);
    l->last = gfxd_image_retain(image);
    l->file = run->file;
    const gfxd_uri uri = uri_of(l, run->file, image);
    if (image->truncated)
        return;
    char text[GFXD_URI_MAX];
    gfxd_uri_format(&uri, ":@!$&'()*+,;=[]", text);
    gfxd_out_format(out, "%-7" PRIu64 " ", l->number);
    write_id(out, image);
    gfxd_out_string(out, text);
    gfxd_out_char(out, '\n');
}

static void apply(void *context, size_t flag, const char *value, gfxd_error *err) {
    (void)flag, (void)value, (void)err;
    ((listing *)context)->is_verbose = true;
}

static int execute(void *context, gfxd_scope *scope, gfxd_client *client) {
    listing *l = context;
    if (!scope->inputs.count)
        return GFXD_DONE;
    scope->walk.reading = GFXD_READ_NAMES;
    scope->walk.yields_hosts = true;
    gfxd_run *run = gfxd_run_start(scope, client);
    if (!run)
        return UNREADABLE;
    for (size_t i = 0; i < run->files.count; i++) {
        if (run->files.items[i].is_stream) {
            gfxd_run_fail(run, "%s: no URI can name a part of a stream; save it to a file",
                          run->files.items[i].path);
            gfxd_run_stop(run);
        }
    }
    gfxd_run_walk(run, GFXD_ALL_IMAGES, list_image, l);
    end_bundle(l, gfxd_run_out(run));
    gfxd_image_release(l->last);
    const bool lacks_code = run->has_input_without_code;
    if (gfxd_run_end(run) == GFXD_TROUBLE)
        return UNREADABLE;
    return lacks_code ? NO_CODE : GFXD_DONE;
}

static const compat_flag flags[] = {{"-v", NULL, "put a heading before each bundle"}};

static int start(gfxd_client *client, int argc, char **argv) {
    return compat_stand_in_run(&compat_roc_obj_ls_tool, &(listing){0}, client, argc, argv);
}

const compat_stand_in compat_roc_obj_ls_tool = {
    .name = "roc-obj-ls",
    .summary = "the flags and the output of roc-obj-ls",
    .usage = "[-v] INPUT...",
    .about = "roc-obj-ls: the number, the id and the URI of each entry of each bundle.\n"
             "A link to gfxdump of that name does the same.\n",
    .examples = "  gfxdump roc-obj-ls -v librocrand.so\n",
    .flags = flags,
    .count = GFXD_COUNT(flags),
    .apply = apply,
    .run = execute,
    .main = start,
    .usage_exit = UNREADABLE,
    .has_short_help = true,
};
