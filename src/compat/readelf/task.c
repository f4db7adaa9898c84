#include "compat/readelf/task.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct {
    gfxd_run *run;
    char *name;
    bool has_heading;
    gfxd_error fatal;
    readelf_file file;
} task;

/* From malloc, or NULL. */
static char *name_of(const readelf_origin *origin) {
    const char *file = strcmp(origin->file, "-") == 0 ? "<stdin>" : origin->file;
    const char *member = origin->member ? origin->member : "", *place = origin->place.text;
    char *name = NULL;
    const int size =
        *place    ? asprintf(&name, "%s%s%s(%s)", file, *member ? GFXD_MEMBER_SEPARATOR : "", member, place)
        : *member ? asprintf(&name, "%s(%s)", file, member)
                  : asprintf(&name, "%s", file);
    return size < 0 ? NULL : name;
}

static void say(gfxd_run *run, const char *name, const gfxd_error *err, bool is_warning) {
    char at[32] = "";
    if (err->offset != GFXD_NO_OFFSET)
        (void)snprintf(at, sizeof at, "at 0x%" PRIx64 ": ", err->offset);
    (is_warning ? gfxd_run_say : gfxd_run_fail)(run, "%s%s: %s%s", is_warning ? "warning: " : "", name, at,
                                                err->what);
}

void readelf_say(gfxd_run *run, const readelf_origin *origin, const gfxd_error *err, bool is_warning) {
    gfxd_run_out(run);
    char *name = name_of(origin);
    if (!gfxd_run_stopped(run))
        say(run, name ? name : origin->file, err, is_warning);
    free(name);
}

static void show(void *argument, gfxd_out *out, unsigned worker) {
    (void)worker;
    task *t = argument;
    readelf_file *f = &t->file;
    const readelf_request *r = f->request;
    const struct {
        bool is_wanted;
        void (*show)(readelf_file *f);
    } views[] = {
        {r->sections, readelf_sections},
        {r->segments, readelf_segments},
        {r->mapping, readelf_mapping},
        {r->dynamic, readelf_dynamic},
        {r->relocations, readelf_relocations},
        {r->dynamic_symbols, readelf_dynamic_symbols},
        {r->symbols, readelf_symbols},
        {true, readelf_dumps},
        {r->notes, readelf_notes},
    };
    f->out = out;
    if (t->has_heading) {
        gfxd_out_string(out, "\nFile: ");
        readelf_text(f, gfxd_text_of(t->name));
        gfxd_out_char(out, '\n');
    }
    if (r->header)
        readelf_header(f);
    for (size_t i = 0; i < GFXD_COUNT(views) && !f->lacks_sections && !f->failed; i++) {
        if (views[i].is_wanted)
            views[i].show(f);
        readelf_keep_warning(f);
    }
}

static void destroy(task *t) {
    gfxd_source_release(t->file.elf.range.source);
    gfxd_elf_close(&t->file.elf);
    free(t->name);
    free(t);
}

static void finish(void *argument, gfxd_out *out) {
    task *t = argument;
    const readelf_file *f = &t->file;
    for (size_t i = 0; i < f->warning_count && !out->failed; i++)
        say(t->run, t->name, &f->warnings[i], !f->failed || i + 1 < f->warning_count);
    if (f->has_more_warnings && !out->failed)
        say(t->run, t->name, &(gfxd_error){GFXD_NO_OFFSET, "further warnings are left out"}, !f->failed);
    if (gfxd_failed(&t->fatal))
        say(t->run, t->name, &t->fatal, false);
    destroy(t);
}

bool readelf_submit(gfxd_run *run, const readelf_request *request, gfxd_range range,
                    const readelf_origin *origin, bool has_heading) {
    gfxd_error err = {0};
    task *t = calloc(1, sizeof *t);
    char *name = t ? name_of(origin) : NULL;
    if (!name) {
        gfxd_fail_no_memory(&err);
        readelf_say(run, origin, &err, false);
        free(t);
        return false;
    }
    t->run = run;
    t->name = name;
    t->has_heading = has_heading;
    readelf_file *f = &t->file;
    f->request = request;
    f->is_terminal = run->client->width != 0;
    gfxd_source_retain(range.source);
    gfxd_elf_open(&f->elf, range, &err);
    if (!f->elf.header.ident[0]) {
        readelf_say(run, origin, &err, false);
        destroy(t);
        return false;
    }
    const bool lacks_sections = f->elf.header.sections_offset && !f->elf.section_count && gfxd_failed(&err);
    f->lacks_sections = lacks_sections;
    *(lacks_sections ? &t->fatal : &f->err) = err;
    readelf_keep_warning(f);
    gfxd_run_submit(run, (gfxd_task){show, finish, t});
    return !lacks_sections;
}
