#include "run/source_lines.h"

#include "base/escape.h"
#include "base/text.h"
#include "debug/checksums.h"

#include <limits.h>
#include <search.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct {
    const char *name; /* as DWARF has it */
    const char *path; /* where it was looked for */
    gfxd_text *lines;
    size_t line_count;
    gfxd_checksum checksum;
    gfxd_error err; /* why it cannot be read */
    bool is_spoken_of, is_quoted;
} source_file;

struct gfxd_sources {
    gfxd_run *run;
    gfxd_strings path_maps;
    pthread_mutex_t lock; /* guards the rest, and each object's trees */
    void *files;          /* a search tree */
    gfxd_source_lines *open;
    gfxd_arena arena;
    bool has_suggested_map;
};

struct gfxd_source_lines {
    gfxd_sources *sources;
    gfxd_source_lines *next;
    const gfxd_image *image;
    gfxd_debug *debug;
    gfxd_error damage;
    void *lacking; /* a search tree of the files that did not have a line that was wanted */
    void *quoted;  /* and one of those that had */
};

gfxd_sources *gfxd_sources_create(gfxd_run *run, gfxd_strings path_maps) {
    gfxd_sources *sources = calloc(1, sizeof *sources);
    if (!sources) {
        gfxd_run_fail(run, "out of memory");
        return NULL;
    }
    sources->run = run;
    sources->path_maps = path_maps;
    pthread_mutex_init(&sources->lock, NULL);
    return sources;
}

void gfxd_sources_destroy(gfxd_sources *sources) {
    if (!sources)
        return;
    for (gfxd_source_lines *lines = sources->open, *next; lines; lines = next) {
        next = lines->next;
        gfxd_debug_close(lines->debug, &lines->damage);
        tdestroy(lines->lacking, gfxd_arena_keep);
        tdestroy(lines->quoted, gfxd_arena_keep);
        free(lines);
    }
    tdestroy(sources->files, gfxd_arena_keep);
    gfxd_arena_free(&sources->arena);
    pthread_mutex_destroy(&sources->lock);
    free(sources);
}

gfxd_source_lines *gfxd_source_lines_open(gfxd_sources *sources, const gfxd_image *image, gfxd_elf *elf,
                                          gfxd_error *err) {
    gfxd_error damage = {0};
    gfxd_debug *debug = sources ? gfxd_debug_open(elf, &damage) : NULL;
    if (!debug && !gfxd_failed(&damage))
        return NULL;
    gfxd_source_lines *lines = sources ? malloc(sizeof *lines) : NULL;
    if (!lines) {
        gfxd_debug_close(debug, &damage);
        gfxd_fail_no_memory(err);
        return NULL;
    }
    pthread_mutex_lock(&sources->lock);
    *lines = (gfxd_source_lines){sources, sources->open, image, debug, damage};
    sources->open = lines;
    pthread_mutex_unlock(&sources->lock);
    return lines;
}

static int compare_files(const void *a, const void *b) {
    return strcmp(((const source_file *)a)->name, ((const source_file *)b)->name);
}

static void warn_of_file(const void *node, VISIT visit, void *context) {
    source_file *file = *(source_file *const *)node;
    if ((visit != postorder && visit != leaf) || file->is_spoken_of)
        return;
    file->is_spoken_of = true;
    gfxd_sources *sources = context;
    if (!gfxd_failed(&file->err)) {
        gfxd_run_say(sources->run, "warning: %s has only %zu line%s, fewer than when it was compiled",
                     file->path, file->line_count, file->line_count == 1 ? "" : "s");
        return;
    }
    gfxd_run_say(sources->run, "warning: no source from %s: %s%s", file->path, file->err.what,
                 sources->has_suggested_map ? "" : "; --path-map OLD=NEW looks elsewhere");
    sources->has_suggested_map = true;
}

static void warn_if_changed(const void *node, VISIT visit, void *context) {
    source_file *file = *(source_file *const *)node;
    gfxd_source_lines *lines = context;
    if ((visit != postorder && visit != leaf) || file->is_spoken_of ||
        !gfxd_debug_rules_out(lines->debug, &file->checksum, &lines->damage))
        return;
    file->is_spoken_of = true;
    gfxd_run_say(lines->sources->run,
                 "warning: %s is not the file that was compiled, so its lines may not be those of the code",
                 file->path);
}

void gfxd_source_lines_close(gfxd_source_lines *lines) {
    if (!lines)
        return;
    gfxd_sources *sources = lines->sources;
    twalk_r(lines->lacking, warn_of_file, sources);
    twalk_r(lines->quoted, warn_if_changed, lines);
    gfxd_debug_close(lines->debug, &lines->damage);
    if (gfxd_failed(&lines->damage)) {
        gfxd_error warning = {0};
        gfxd_fail(&warning, lines->damage.offset, "warning: debug information is left out: %s",
                  lines->damage.what);
        const gfxd_image *image = lines->image;
        gfxd_run_say_problem(sources->run, image->file,
                             &(gfxd_problem){true, image->member, gfxd_image_place(image), &warning});
    }
    tdestroy(lines->lacking, gfxd_arena_keep);
    tdestroy(lines->quoted, gfxd_arena_keep);

    pthread_mutex_lock(&sources->lock);
    gfxd_source_lines **link = &sources->open;
    while (*link != lines)
        link = &(*link)->next;
    *link = lines->next;
    pthread_mutex_unlock(&sources->lock);
    free(lines);
}

bool gfxd_source_lines_at(const gfxd_source_lines *lines, uint32_t section, uint64_t address,
                          gfxd_source_place *location) {
    return gfxd_debug_line(lines ? lines->debug : NULL, section, address, location);
}

size_t gfxd_source_lines_frames(gfxd_source_lines *lines, uint32_t section, uint64_t address,
                                gfxd_frame frames[GFXD_MAX_FRAMES]) {
    return gfxd_debug_frames(lines ? lines->debug : NULL, section, address, frames);
}

/* The longest OLD that is a whole number of the name's folders wins, and of equal ones the last. */
static const char *mapped_path(gfxd_sources *sources, const char *name, gfxd_error *err) {
    const gfxd_strings maps = sources->path_maps;
    const char *replacement = NULL;
    size_t replaced = 0;
    for (size_t i = 0; i < maps.count; i++) {
        const char *old = maps.items[i], *equals = strchr(old, '=');
        size_t size = equals ? (size_t)(equals - old) : 0;
        while (size && old[size - 1] == '/')
            size--;
        if (equals && size >= replaced && size <= strlen(name) && memcmp(name, old, size) == 0 &&
            (equals == old || !name[size] || name[size] == '/')) {
            replacement = equals + 1;
            replaced = size;
        }
    }
    if (!replacement)
        return name;
    const char *rest = name + replaced + strspn(name + replaced, "/");
    const bool needs_slash = *rest && *replacement && !gfxd_text_ends(gfxd_text_of(replacement), "/");
    const size_t room = strlen(replacement) + strlen(rest) + 2;
    char *path = gfxd_arena_alloc(&sources->arena, room, 1, err);
    if (!path)
        return name;
    (void)snprintf(path, room, "%s%s%s", replacement, needs_slash ? "/" : "", rest);
    return path;
}

static void read_lines(source_file *file, gfxd_arena *arena) {
    gfxd_source *source = gfxd_source_open_regular(file->path, &file->err);
    if (!source)
        return;
    gfxd_reader r = gfxd_range_load(gfxd_source_range(source), arena, &file->err);
    gfxd_text rest = gfxd_text_copy(gfxd_read_text(&r, r.size), arena, &file->err);
    gfxd_source_release(source);
    file->checksum = gfxd_checksum_of(rest);
    while (rest.size) {
        const char *end = memchr(rest.data, '\n', rest.size);
        const size_t size = end ? (size_t)(end - rest.data) : rest.size, taken = size + (end != NULL);
        gfxd_text *lines = gfxd_arena_grow(arena, file->lines, file->line_count, sizeof *lines, &file->err);
        if (!lines)
            return;
        file->lines = lines;
        lines[file->line_count++] = (gfxd_text){rest.data, size - (size && rest.data[size - 1] == '\r')};
        rest = (gfxd_text){rest.data + taken, rest.size - taken};
    }
}

static source_file *find_file(gfxd_sources *sources, gfxd_text name, gfxd_error *err) {
    source_file key;
    key.name = name.data;
    source_file *const *known = tfind(&key, &sources->files, compare_files);
    if (known)
        return *known;
    source_file *file = gfxd_arena_alloc(&sources->arena, 1, sizeof *file, err);
    if (!file)
        return NULL;
    *file = (source_file){gfxd_text_copy(name, &sources->arena, err).data};
    file->path = mapped_path(sources, file->name, err);
    gfxd_note_read(&sources->run->client->reads, file->path);
    read_lines(file, &sources->arena);
    if (tsearch(file, &sources->files, compare_files))
        return file;
    gfxd_fail_no_memory(err);
    return NULL;
}

bool gfxd_source_lines_text(gfxd_source_lines *lines, gfxd_source_place location, gfxd_text *text) {
    *text = gfxd_text_of("");
    if (!lines || !location.line || !location.file.size)
        return false;
    pthread_mutex_lock(&lines->sources->lock);
    source_file *file = find_file(lines->sources, location.file, &lines->damage);
    const bool is_there = file && location.line <= file->line_count;
    if (is_there) {
        *text = file->lines[location.line - 1];
        file->is_quoted = true;
    }
    if (file && !tsearch(file, is_there ? &lines->quoted : &lines->lacking, compare_files))
        gfxd_fail_no_memory(&lines->damage);
    pthread_mutex_unlock(&lines->sources->lock);
    return is_there;
}

typedef struct {
    gfxd_strings paths;
    gfxd_arena *arena;
    gfxd_error *err;
} quoted_files;

/* By its real path, since a name such as kernel.hip may be a link to anything. */
static void add_if_quoted(const void *node, VISIT visit, void *context) {
    const source_file *file = *(const source_file *const *)node;
    quoted_files *q = context;
    if ((visit != postorder && visit != leaf) || !file->is_quoted)
        return;
    char real[PATH_MAX];
    const gfxd_text path = gfxd_text_of(realpath(file->path, real) ? real : file->path);
    gfxd_strings_add(&q->paths, gfxd_text_copy(path, q->arena, q->err).data, q->arena, q->err);
}

static int compare_paths(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

gfxd_strings gfxd_sources_quoted(const gfxd_sources *sources, gfxd_arena *arena, gfxd_error *err) {
    quoted_files q = {{0}, arena, err};
    twalk_r(sources ? sources->files : NULL, add_if_quoted, &q);
    if (q.paths.count)
        qsort((void *)q.paths.items, q.paths.count, sizeof *q.paths.items, compare_paths);
    gfxd_strings distinct = {q.paths.items, 0};
    for (size_t i = 0; i < q.paths.count; i++)
        if (!i || strcmp(q.paths.items[i], distinct.items[distinct.count - 1]) != 0)
            distinct.items[distinct.count++] = q.paths.items[i];
    return distinct;
}

void gfxd_write_source_text(gfxd_out *out, gfxd_text text, size_t tab_width) {
    for (const char *tab; (tab = memchr(text.data, '\t', text.size));) {
        const size_t before = (size_t)(tab - text.data);
        gfxd_out_printable(out, (gfxd_text){text.data, before});
        gfxd_out_repeat(out, ' ', tab_width);
        text = gfxd_text_after(text, before + 1);
    }
    gfxd_out_printable(out, text);
}
