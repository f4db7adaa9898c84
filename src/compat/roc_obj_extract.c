/* `roc-obj-extract`: the bytes that each URI names, to a file of their own or to standard output. */
#include "compat/roc_obj_extract.h"

#include "base/escape.h"
#include "base/number.h"
#include "base/text.h"
#include "compat/flags.h"
#include "run/reads.h"
#include "run/uri.h"
#include "run/writer.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define NAME "roc-obj-extract"

/* Otherwise the original exits with the number of URIs that failed. */
enum { NO_URI = 1, NO_FOLDER = 2, MOST_FAILURES = 255 };
enum { OUTPUT, VERBOSE, FLAG_COUNT };

typedef struct {
    const char *output;
    bool is_verbose;
    int folder; /* -1 for standard output */
    gfxd_client *client;
    gfxd_run *run;
    const char *uri;
    gfxd_range named;
    bool has_failed;
} extraction;

/* File names have the numbers as the URI spells them. */
static gfxd_text spelt(const char *uri, const char *key, uint64_t otherwise, char room[GFXD_NUMBER_MAX]) {
    const char *found = strstr(uri + strcspn(uri, "#?"), key);
    if (found)
        return (gfxd_text){found + strlen(key), strcspn(found + strlen(key), "& \t")};
    return (gfxd_text){room, (size_t)(gfxd_put_decimal(room, otherwise) - room)};
}

static void write_out(extraction *x, gfxd_range range, gfxd_error *err) {
    const int failure = gfxd_check_destination(x->run, "/dev/stdout", false);
    if (failure)
        gfxd_fail(err, GFXD_NO_OFFSET, "cannot write the output: %s", gfxd_failure_text(failure));
    gfxd_out *out = gfxd_run_out(x->run);
    char buffer[64 << 10];
    for (uint64_t done = 0; done < range.size && !gfxd_failed(err) && !out->failed; done += sizeof buffer) {
        const gfxd_reader part = gfxd_range_head(gfxd_range_from(range, done), buffer, sizeof buffer, err);
        gfxd_out_write(out, (const char *)part.data, part.size);
    }
}

static void write_named(const extraction *x, gfxd_range range, gfxd_error *err) {
    const gfxd_file *file = x->run->file;
    char rooms[2][GFXD_NUMBER_MAX], image[32] = "", name[PATH_MAX];
    const gfxd_text offset = spelt(x->uri, "offset=", 0, rooms[0]),
                    size = spelt(x->uri, "size=", x->named.size, rooms[1]);
    if (file->image)
        (void)snprintf(image, sizeof image, "-image%" PRIu64, file->image);
    const char *stem = file->memory ? strstr(x->uri, "://") + strlen("://") : basename(file->path);
    (void)snprintf(name, sizeof name, "%s%.*s-offset%.*s-size%.*s%s.co", file->memory ? "pid" : "",
                   (int)strcspn(stem, file->memory ? "#?" : ""), stem, (int)offset.size, offset.data,
                   (int)size.size, size.data, image);
    const int failure = gfxd_write_file(x->run, x->folder, name, range, err);
    if (failure)
        gfxd_fail(err, GFXD_NO_OFFSET, "cannot write its file: %s", gfxd_failure_text(failure));
}

static void on_problem(void *context, const gfxd_problem *problem) {
    extraction *x = context;
    x->has_failed |= !problem->is_warning;
    gfxd_run_say_problem(x->run, x->run->file->path, problem);
}

static void save(extraction *x, gfxd_range range) {
    gfxd_error err = {0};
    if (x->folder < 0)
        write_out(x, range, &err);
    else
        write_named(x, range, &err);
    if (gfxd_failed(&err))
        on_problem(x, &(gfxd_problem){.err = &err});
}

static bool save_image(void *context, gfxd_image *image) {
    if (!image->truncated)
        save(context, image->range);
    return true;
}

static void narrate(const extraction *x, const char *before, const char *after) {
    if (!x->is_verbose || x->folder < 0)
        return;
    gfxd_out *out = gfxd_run_out(x->run);
    gfxd_out_string(out, before);
    gfxd_out_printable(out, gfxd_text_of(x->run->file->memory ? x->run->file->memory : x->run->file->path));
    gfxd_out_string(out, after);
}

static void extract(extraction *x, gfxd_file *file) {
    gfxd_error err = {0};
    x->run->file = file;
    x->named = gfxd_file_open(file, &err);
    char after[128];
    if (gfxd_failed(&err)) {
        on_problem(x, &(gfxd_problem){.err = &err});
    } else if (!x->named.size) {
        (void)snprintf(after, sizeof after, " at offset=%" PRIu64 " with size=0.  Nothing to extract.\n",
                       file->offset);
        narrate(x, "Warning: trying to extract from ", after);
    } else {
        narrate(x, "Reading input file \"", "\" ...\n");
        if (file->image)
            gfxd_file_walk(file, x->run->walk, &(gfxd_visitor){NULL, save_image, on_problem, x});
        else
            save(x, x->named);
        (void)snprintf(after, sizeof after, " offset: %" PRIu64 " size: %" PRIu64 "\n", file->offset,
                       x->named.size);
        narrate(x, "Extract request:  file: ", after);
    }
    gfxd_source_release(x->named.source);
}

/* Returns whether it went well. */
static bool extract_uri(extraction *x, gfxd_scope scope, const char *uri) {
    struct stat status;
    gfxd_error err = {0};
    gfxd_arena arena = {0};
    gfxd_uri place = {0};
    if (!gfxd_is_uri(uri))
        gfxd_fail(&err, GFXD_NO_OFFSET, "it is not a file:// or memory:// URI");
    else if (gfxd_uri_parse(uri, &place, &arena, &err) && stat(place.path, &status) == 0 &&
             S_ISDIR(status.st_mode))
        gfxd_fail(&err, GFXD_NO_OFFSET, "it names a directory");
    gfxd_arena_free(&arena);
    if (gfxd_failed(&err)) {
        gfxd_say(x->client, "%s: %s", uri, err.what);
        return false;
    }
    scope.inputs = (gfxd_inputs){&uri, 1};
    x->uri = uri;
    x->has_failed = false;
    x->run = gfxd_run_start(&scope, x->client);
    if (!x->run)
        return false;
    extract(x, x->run->files.items);
    return gfxd_run_end(x->run) != GFXD_TROUBLE && !x->has_failed;
}

/* A list may come with a byte order mark and any line ends. */
static void add_standard_input(gfxd_strings *uris, gfxd_arena *arena, gfxd_error *err) {
    char *line = NULL;
    size_t capacity = 0;
    errno = 0;
    while (getline(&line, &capacity, stdin) > 0)
        for (char *rest = line + gfxd_byte_order_mark_size(gfxd_text_of(line)), *uri;
             (uri = strtok_r(rest, "\r\n", &rest));)
            gfxd_strings_add(uris, gfxd_text_copy(gfxd_text_of(uri), arena, err).data, arena, err);
    if (errno == ENOMEM)
        gfxd_fail_no_memory(err);
    free(line);
}

static void note_reads(gfxd_reads *reads, const char *uri, gfxd_limits limits) {
    gfxd_files files = {0};
    gfxd_error err = {0};
    gfxd_arena arena = {0};
    gfxd_uri place = {0};
    if (gfxd_is_uri(uri) && gfxd_uri_parse(uri, &place, &arena, &err))
        gfxd_note_read(reads, place.path);
    if (place.image && gfxd_files_find(&files, (gfxd_inputs){&uri, 1}, reads, &err))
        gfxd_files_note_references(&files, limits);
    if (gfxd_lacks_memory(&err))
        reads->has_gaps = true;
    gfxd_files_free(&files);
    gfxd_arena_free(&arena);
}

/* The original reads standard input even where it has arguments. Nothing is written until all URIs are known,
 * since one's file may be another's input. Returns the exit code. */
static int extract_all(extraction *x, const gfxd_scope *scope) {
    gfxd_error err = {0};
    gfxd_arena arena = {0};
    gfxd_strings uris = {0};
    for (size_t i = 0; i < scope->inputs.count; i++)
        gfxd_strings_add(&uris, scope->inputs.items[i], &arena, &err);
    x->client->reads.has_standard_input = !isatty(STDIN_FILENO);
    if (x->client->reads.has_standard_input)
        add_standard_input(&uris, &arena, &err);
    for (size_t i = 0; i < uris.count; i++)
        note_reads(&x->client->reads, uris.items[i], scope->walk.limits);
    uint64_t failures = 0;
    for (size_t i = 0; i < uris.count && !gfxd_failed(&err); i++)
        failures += !extract_uri(x, *scope, uris.items[i]);
    gfxd_arena_free(&arena);
    if (gfxd_failed(&err))
        gfxd_say(x->client, "%s", err.what);
    else if (!uris.count)
        compat_stand_in_refuse(x->client, NAME, "no URI is given");
    else
        return failures < MOST_FAILURES ? (int)failures : MOST_FAILURES;
    return NO_URI;
}

static void apply(void *context, size_t flag, const char *value, gfxd_error *err) {
    (void)err;
    extraction *x = context;
    x->is_verbose |= flag == VERBOSE;
    x->output = flag == OUTPUT ? value : x->output;
}

static int execute(void *context, gfxd_scope *scope, gfxd_client *client) {
    extraction *x = context;
    x->client = client;
    const bool is_to_stdout = strcmp(x->output, "-") == 0;
    x->folder = is_to_stdout ? -1 : open(x->output, O_PATH | O_DIRECTORY | O_CLOEXEC);
    if (!is_to_stdout && x->folder < 0) {
        gfxd_say(x->client, "cannot use the folder %s: %s", x->output, strerror(errno));
        return NO_FOLDER;
    }
    const int status = extract_all(x, scope);
    if (x->folder >= 0)
        close(x->folder);
    return status;
}

static const compat_flag flags[FLAG_COUNT] = {
    [OUTPUT] = {"-o", "DIR", "the folder to write to, which must be there; - for standard output"},
    [VERBOSE] = {"-v", NULL, "say what is done"},
};

static int start(gfxd_client *client, int argc, char **argv) {
    return compat_stand_in_run(&compat_roc_obj_extract_tool, &(extraction){.output = "."}, client, argc,
                               argv);
}

const compat_stand_in compat_roc_obj_extract_tool = {
    .name = NAME,
    .summary = "the flags and the files of roc-obj-extract",
    .usage = "[-o DIR] [-v] URI...",
    .about = NAME ": writes what each URI names to FILE-offsetN-sizeN.co. URIs also come from\n"
                  "standard input, one to a line. A link to gfxdump of that name does the same.\n",
    .examples = "  gfxdump roc-obj-ls librocrand.so | awk '{print $3}' | gfxdump roc-obj-extract\n",
    .flags = flags,
    .count = FLAG_COUNT,
    .apply = apply,
    .run = execute,
    .main = start,
    .usage_exit = NO_URI,
    .has_short_help = true,
};
