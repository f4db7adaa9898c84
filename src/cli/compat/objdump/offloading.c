#include "cli/compat/objdump/offloading.h"

#include "cli/compat/objdump/words.h"
#include "cli/writer.h"
#include "container/format.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>

typedef struct {
    cli_run *run;
    const objdump_request *request;
    const objdump_object *object;
    uint64_t image_number;               /* of the next in any offload binary */
    uint64_t first_bundle, bundle_count; /* the number of this section's first, and of the next section's */
    uint64_t seen, selected;
    objdump_targets targets;
} offloading;

static bool selects(offloading *o, const gfxd_image *image) {
    const char *name = o->request->arch_name;
    const bool is_host = gfxd_is_host_id(image->entry_id);
    if (!is_host)
        objdump_targets_add(&o->targets, &image->target);
    const bool is_selected =
        !name || strcmp(name, image->entry_id) == 0 ||
        (strcmp(name, "amdgcn") == 0 ? strstr(image->entry_id, "-amdgcn-") != NULL
                                     : !is_host && gfxd_target_matches(&image->target, name));
    o->seen++;
    o->selected += is_selected;
    return is_selected;
}

static void write_field(const offloading *o, const char *label, const char *start, const char *end) {
    gfxd_out *out = &o->run->console.out;
    gfxd_out_format(out, "%-16s", label);
    objdump_write_text(o->request, out, (gfxd_text){start, (size_t)(end - start)});
    gfxd_out_char(out, '\n');
}

static void list_image(offloading *o, const gfxd_image *image) {
    static const char *const kinds[] = {"<none>", "elf", "llvm ir", "cubin", "fatbinary", "ptx", "spir-v"};
    const gfxd_declaration declared = image->declared;
    const uint64_t number = o->image_number++;
    if (!selects(o, image))
        return;
    const char *id = image->entry_id, *triple = id + declared.triple_start;
    const char *kind = kinds[declared.kind < GFXD_COUNT(kinds) ? declared.kind : 0];
    gfxd_out_format(&o->run->console.out, "\nOFFLOADING IMAGE [%" PRIu64 "]:\n", number);
    write_field(o, "kind", kind, strchr(kind, '\0'));
    write_field(o, "arch", id + declared.processor_start, strchr(id, '\0'));
    write_field(o, "triple", triple, triple + declared.triple_size);
    write_field(o, "producer", id, triple - 1);
}

/* A member's files go to the current folder. Nothing in its name or in an id can lead elsewhere. */
static bool compose_path(const offloading *o, const gfxd_image *image, uint64_t bundle, char path[PATH_MAX]) {
    const char *member = image->member ? image->member : o->object->member;
    const char *stem = member ? strchr(member, '\0') : objdump_file_name(o->object->file);
    while (member && stem > member && !strchr("/" GFXD_MEMBER_SEPARATOR, stem[-1]))
        stem--;
    if ((size_t)snprintf(path, PATH_MAX, "%s.%" PRIu64 ".%s", stem, bundle, image->entry_id) >= PATH_MAX)
        return false;
    for (char *c = path + (member ? 0 : strlen(stem)); *c; c++)
        if (*c == '/' || objdump_character((uint8_t)*c) != *c)
            *c = '_';
    return true;
}

/* The images of offload binaries are listed, and the entries of bundles are written. */
static bool on_image(void *context, gfxd_image *image) {
    offloading *o = context;
    if (image->declared.is_there)
        list_image(o, image);
    if (image->declared.is_there || !image->entry_id)
        return true;
    const uint64_t bundle = o->first_bundle + (image->bundle == GFXD_UNKNOWN ? 0 : image->bundle);
    o->bundle_count = bundle + 1;
    if (!selects(o, image) || image->truncated)
        return true;
    char path[PATH_MAX];
    gfxd_error err = {0};
    const bool fits = compose_path(o, image, bundle, path);
    if (fits && cli_is_an_input(o->run, AT_FDCWD, path)) {
        cli_run_fail(o->run, "%s is an input too, and is not replaced", path);
        return true;
    }
    const int failure = fits ? cli_write_file(AT_FDCWD, path, image->range, &err) : ENAMETOOLONG;
    if (gfxd_failed(&err)) {
        objdump_report(o->run, o->object, &err);
    } else if (failure) {
        cli_give_up_writing(o->run, "write", path, failure);
    } else {
        gfxd_out *out = &o->run->console.out;
        gfxd_out_string(out, "Extracting offload bundle: ");
        objdump_write_text(o->request, out, gfxd_text_of(path));
        gfxd_out_char(out, '\n');
    }
    return !cli_run_stopped(o->run);
}

static void report(void *context, const gfxd_problem *problem) {
    const offloading *o = context;
    const objdump_object where = {
        .file = o->object->file, problem->member ? problem->member : o->object->member, problem->place};
    (problem->is_warning ? objdump_warn : objdump_report)(o->run, &where, problem->err);
}

static void walk(offloading *o, gfxd_range range, bool is_path) {
    gfxd_walk_options options = o->run->walk;
    options.yields_hosts = options.verifies_hashes = true;
    o->first_bundle = o->bundle_count;
    if (!cli_run_stopped(o->run))
        gfxd_walk(range, o->object->file, is_path, &options, &(gfxd_visitor){NULL, on_image, report, o});
}

/* As in LLVM, content decides and not a section's name, and offload binaries come first. */
static void walk_sections(offloading *o, const gfxd_elf *elf) {
    gfxd_error unread = {0};
    for (size_t i = 0; i < elf->section_count; i++) {
        const gfxd_range range = gfxd_elf_section_range(elf, &elf->sections[i]);
        if (gfxd_range_starts(range, GFXD_OFFLOAD_MAGIC, &unread))
            walk(o, range, false);
    }
    for (size_t i = 0; i < elf->section_count; i++) {
        const gfxd_range range = gfxd_elf_section_range(elf, &elf->sections[i]);
        if (elf->sections[i].type != GFXD_SHT_STRTAB &&
            (gfxd_range_starts(range, GFXD_BUNDLE_MAGIC, &unread) ||
             gfxd_range_starts(range, GFXD_COMPRESSED_MAGIC, &unread)))
            walk(o, range, false);
    }
}

uint64_t objdump_offload(cli_run *run, const objdump_request *request, const objdump_object *object,
                         const gfxd_elf *elf) {
    offloading o = {run, request, object};
    if (elf)
        walk_sections(&o, elf);
    else
        walk(&o, object->range, !object->member && !run->file->is_stream);
    gfxd_error warning = {0};
    if (o.seen && !o.selected && request->arch_name)
        gfxd_fail(&warning, GFXD_NO_OFFSET, "--arch-name=%s selects none of %s", request->arch_name,
                  o.targets.list);
    objdump_warn(run, object, &warning);
    return o.seen;
}
