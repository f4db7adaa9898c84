#include "container/kpack_host.h"

#include "base/packed.h"
#include "container/kpack.h"

#include <errno.h>
#include <glob.h>
#include <stdlib.h>

#define ANY_TARGET "@GFXARCH@"
#define PATH_VARIABLE "ROCM_KPACK_PATH"
#define PREFIX_VARIABLE "ROCM_KPACK_PATH_PREFIX"

typedef struct path_list {
    const char *path;
    struct path_list *next;
} path_list;

/* A host whose archive was not on disk. */
typedef struct gfxd_split_host {
    gfxd_member member;
    const char *binary, *first_path;
    struct gfxd_split_host *next;
} split_host;

typedef struct {
    gfxd_walker *walker;
    const gfxd_member *host;
    gfxd_text binary;
    gfxd_string_set tried; /* real paths */
    path_list *failed, **failed_end;
    bool found;
    gfxd_arena arena;
    gfxd_error err;
} search;

static const char *copy(gfxd_text text, gfxd_arena *arena, gfxd_error *err) {
    return gfxd_text_copy(text, arena, err).data;
}

static void note_failed(search *s, const char *path) {
    path_list *item = gfxd_arena_alloc(&s->arena, 1, sizeof *item, &s->err);
    if (!item)
        return;
    *item = (path_list){copy(gfxd_text_of(path), &s->arena, &s->err)};
    *s->failed_end = item;
    s->failed_end = &item->next;
}

static gfxd_text load_map(gfxd_range range, const char *what, gfxd_arena *arena, gfxd_error *err) {
    gfxd_error cause = {0};
    gfxd_reader r = gfxd_range_load(range, arena, &cause);
    if (gfxd_msgpack_check(r))
        return gfxd_read_text(&r, r.size);
    gfxd_fail(err, cause.offset, "%s is damaged: %s", what, cause.what);
    return gfxd_text_of("");
}

/* To be freed. NULL if there is no such file. */
static char *real_path(const char *path, gfxd_error *err) {
    char *real = realpath(path, NULL);
    if (!real && errno == ENOMEM)
        gfxd_fail_no_memory(err);
    return real;
}

static void try_file(search *s, const char *path, bool may_be_manifest);

static void follow_manifest(search *s, const char *path, gfxd_range range, gfxd_error *err) {
    const gfxd_text files =
        gfxd_packed_get(load_map(range, "the kpack archive or manifest", &s->arena, err), "kpack_files");
    if (!files.size)
        gfxd_fail(err, GFXD_NO_OFFSET, "it is neither a kpack archive nor a manifest of those");
    for (gfxd_text pairs = gfxd_packed_inside(files, GFXD_MSGPACK_MAP); pairs.size;) {
        gfxd_packed_next(&pairs);
        const gfxd_text name = gfxd_packed_string(gfxd_packed_get(gfxd_packed_next(&pairs), "file"));
        try_file(s, gfxd_path_beside(path, name, &s->arena, &s->err), false);
    }
}

static void try_file(search *s, const char *path, bool may_be_manifest) {
    char *real = real_path(path, &s->err);
    if (!real && !gfxd_failed(&s->err))
        note_failed(s, path);
    const bool is_new = real && gfxd_string_set_add(&s->tried, gfxd_text_of(real), &s->arena, &s->err);
    free(real);
    if (!is_new || s->walker->stopped)
        return;
    gfxd_error err = {0};
    gfxd_source *source = gfxd_walker_follow(s->walker, path, &err);
    gfxd_member archive = gfxd_member_inside(s->host, source ? gfxd_source_range(source) : s->host->range);
    archive.compressed = false;
    gfxd_member_name(&archive, gfxd_text_of(basename(path)), false, &s->arena, &s->err);
    uint8_t buffer[sizeof GFXD_KPACK_MAGIC - 1];
    gfxd_reader head = gfxd_range_head(archive.range, buffer, sizeof buffer, &err);
    if (!source)
        s->found = true; /* it is read as an input of its own, or else there is a message below */
    else if (gfxd_text_is(gfxd_read_text(&head, head.size), GFXD_KPACK_MAGIC))
        s->found |= gfxd_walk_kpack_for(s->walker, &archive, s->binary);
    else if (may_be_manifest)
        follow_manifest(s, path, archive.range, &err);
    else
        gfxd_fail(&err, GFXD_NO_OFFSET, "it is not a kpack archive");
    s->found |= !gfxd_walker_check(s->walker, &archive, &err);
    gfxd_source_release(source);
}

/* The runtime puts each target of the device into such a path. All that are there are wanted here. */
static void try_path(search *s, const char *path) {
    char *pattern =
        strstr(path, ANY_TARGET) ? gfxd_arena_alloc(&s->arena, strlen(path) + 1, 2, &s->err) : NULL;
    if (!pattern) {
        try_file(s, path, true);
        return;
    }
    char *end = pattern;
    for (const char *c = path; *c; c++) {
        const bool is_target = gfxd_text_starts(gfxd_text_of(c), ANY_TARGET);
        if (strchr("*?[\\", *c))
            *end++ = '\\';
        end = is_target ? stpcpy(end, "gfx*") : mempcpy(end, c, 1);
        c += is_target ? strlen(ANY_TARGET) - 1 : 0;
    }
    *end = '\0';
    glob_t matches = {0};
    const int status = glob(pattern, 0, NULL, &matches);
    if (status == GLOB_NOSPACE)
        gfxd_fail_no_memory(&s->err);
    else if (status != 0)
        note_failed(s, path);
    for (size_t i = 0; i < matches.gl_pathc; i++)
        try_file(s, matches.gl_pathv[i], true);
    globfree(&matches);
}

bool gfxd_kpack_has_paths_from_environment(void) {
    return getenv(PATH_VARIABLE) || getenv(PREFIX_VARIABLE);
}

/* Returns whether the variable is set. */
static bool try_variable(search *s, const char *name) {
    const char *value = getenv(name);
    if (!value || !*value)
        return false;
    char *list = strdup(value), *rest = NULL;
    if (!list)
        return gfxd_fail_no_memory(&s->err);
    for (const char *path = strtok_r(list, ":", &rest); path; path = strtok_r(NULL, ":", &rest))
        try_path(s, path);
    free(list);
    return true;
}

static void put_off(search *s, gfxd_text first_path) {
    gfxd_walker *walker = s->walker;
    split_host *host = gfxd_arena_alloc(&walker->arena, 1, sizeof *host, &s->err);
    if (!host)
        return;
    *host = (split_host){*s->host, copy(s->binary, &walker->arena, &s->err),
                         copy(first_path, &walker->arena, &s->err), walker->split_hosts};
    if (s->host->name)
        host->member.name = copy(gfxd_text_of(s->host->name), &walker->arena, &s->err);
    walker->split_hosts = host;
}

/* The path stands in the member's name, where there is room for any length. */
static void report_failed(search *s) {
    for (const path_list *item = s->failed; item; item = item->next) {
        gfxd_member missing = gfxd_member_inside(s->host, s->host->range);
        gfxd_member_name(&missing, gfxd_text_of(item->path), false, &s->arena, &s->err);
        gfxd_error err = {0};
        gfxd_fail(&err, GFXD_NO_OFFSET, "this kpack archive is missing%s",
                  s->found ? ", and with it any targets that it holds"
                           : "; ROCM_KPACK_PATH names another place");
        if (s->found)
            gfxd_walker_warn(s->walker, &missing, &err);
        else
            gfxd_walker_check(s->walker, &missing, &err);
    }
    if (!s->found && !s->failed && !s->walker->stopped)
        gfxd_fail(&s->err, GFXD_NO_OFFSET,
                  "none of the kpack archives that it points to has code for '%.150s'",
                  copy(s->binary, &s->arena, &s->err));
}

void gfxd_walk_kpack_reference(gfxd_walker *walker, const gfxd_member *host, gfxd_range marker) {
    search s = {walker, host, .failed_end = &s.failed};
    const gfxd_text map = load_map(marker, "the reference to kpack archives", &s.arena, &s.err);
    s.binary = gfxd_packed_string(gfxd_packed_get(map, "kernel_name"));
    gfxd_text paths = gfxd_packed_inside(gfxd_packed_get(map, "kpack_search_paths"), GFXD_MSGPACK_ARRAY);
    const gfxd_text first_path = gfxd_packed_string(paths);
    if (!s.binary.size || !first_path.size) {
        gfxd_fail(&s.err, marker.offset, "the reference to kpack archives lacks a name or a path");
    } else {
        char *real = host->path ? real_path(host->path, &s.err) : NULL;
        const bool is_replaced = try_variable(&s, PATH_VARIABLE);
        if (!is_replaced)
            try_variable(&s, PREFIX_VARIABLE);
        while (!is_replaced && real && paths.size)
            try_path(&s,
                     gfxd_path_beside(real, gfxd_packed_string(gfxd_packed_next(&paths)), &s.arena, &s.err));
        if (real || is_replaced || s.found)
            report_failed(&s);
        else if (!gfxd_failed(&s.err))
            put_off(&s, first_path);
        free(real);
    }
    gfxd_walker_check(walker, host, &s.err);
    gfxd_string_set_free(&s.tried);
    gfxd_arena_free(&s.arena);
}

void gfxd_kpack_settle(gfxd_walker *walker) {
    for (const split_host *host = walker->split_hosts; host && !walker->stopped; host = host->next) {
        gfxd_error err = {0};
        if (!gfxd_string_set_has(&walker->packed_binaries, host->binary))
            gfxd_fail(&err, GFXD_NO_OFFSET,
                      "its GPU code is in the kpack archive %.120s, which is not in this input; "
                      "ROCM_KPACK_PATH names another place",
                      host->first_path);
        gfxd_walker_check(walker, &host->member, &err);
    }
    gfxd_string_set_free(&walker->packed_binaries);
}
