#include "compat/objdump/inputs.h"

#include "compat/objdump/code.h"
#include "compat/objdump/offloading.h"
#include "compat/objdump/words.h"
#include "container/coff.h"
#include "container/format.h"
#include "container/library.h"

#include <inttypes.h>

/* One file. */
typedef struct {
    gfxd_run *run;
    const objdump_request *request;
    gfxd_code_walk *code;
    const char *name; /* of what is being walked: the file, or one of its members */
    bool is_answered; /* by some output, or by a message */
    bool has_host;
    uint64_t inner_count; /* of the code objects that LLVM would not have found */
    objdump_targets targets;
} input;

static void on_problem(void *context, const gfxd_problem *problem) {
    input *in = context;
    const objdump_object where = {.file = in->name, problem->member, problem->place};
    gfxd_run_out(in->run);
    in->is_answered |= !problem->is_warning;
    if (!gfxd_run_stopped(in->run))
        (problem->is_warning ? objdump_warn : objdump_report)(in->run, &where, problem->err);
}

static bool on_image(void *context, gfxd_image *image) {
    input *in = context;
    const gfxd_place place = gfxd_image_place(image);
    gfxd_run_progress(in->run, image->progress);
    if (image->kind == GFXD_IMAGE_CODE_OBJECT) {
        in->is_answered = true;
        if (place.text[0] || image->library_size) {
            in->inner_count++;
            objdump_targets_add(&in->targets, &image->target);
        }
        gfxd_code_walk_add(in->run, image, in->code);
    } else if (!image->truncated) {
        gfxd_error err = {0};
        const bool is_damaged = gfxd_image_is_spoilt(image);
        if (is_damaged)
            gfxd_fail(&err, image->range.offset, GFXD_NO_CODE_OBJECT);
        else
            gfxd_fail(&err, GFXD_NO_OFFSET, "nothing to show: the image is %s, and no code object",
                      image->kind == GFXD_IMAGE_OTHER ? "of another kind"
                                                      : gfxd_image_kind_name(image->kind));
        on_problem(in, &(gfxd_problem){!is_damaged, image->member, place, &err});
    }
    return !gfxd_run_stopped(in->run);
}

static bool wants_more_than_offloading(const objdump_request *request) {
    return request->has[OBJDUMP_DISASSEMBLE] || objdump_wants_tables(request);
}

static void show_elf_host(input *in, const objdump_object *object) {
    const objdump_request *request = in->request;
    gfxd_out *out = gfxd_run_out(in->run);
    gfxd_error err = {0};
    gfxd_elf elf;
    gfxd_elf_open(&elf, object->range, &err);
    objdump_write_heading(request, object, objdump_elf_format(&elf.header), out);
    objdump_check_range(in->run, request, object, &elf);
    objdump_write_tables(request, object->range, out, &err);
    objdump_report(in->run, object, &err);
    if (request->has[OBJDUMP_OFFLOADING])
        objdump_offload(in->run, request, object, &elf);
    gfxd_elf_close(&elf);
}

/* Shows all of a host file but its code. Returns whether the code objects in it are wanted. */
static bool show_outside(input *in, const objdump_object *object) {
    const objdump_request *request = in->request;
    gfxd_error unread = {0}; /* the walk says why */
    uint8_t buffer[GFXD_ELF_HEADER_MAX];
    const gfxd_reader head = gfxd_range_head(object->range, buffer, sizeof buffer, &unread);
    gfxd_elf_header header;
    if (gfxd_elf_read_header(&(gfxd_reader){head.data, head.size, .err = &unread}, &header)) {
        if (header.machine == GFXD_EM_AMDGPU)
            return true;
        in->has_host = true;
        if (objdump_wants_tables(request) || request->has[OBJDUMP_OFFLOADING])
            show_elf_host(in, object);
        in->is_answered |= !request->has[OBJDUMP_DISASSEMBLE];
        return request->has[OBJDUMP_DISASSEMBLE];
    }
    const bool is_coff = gfxd_is_coff(object->range, head);
    in->has_host |= is_coff;
    if (!request->has[OBJDUMP_OFFLOADING])
        return true;
    gfxd_out *out = gfxd_run_out(in->run);
    if (is_coff)
        objdump_write_heading(request, object, objdump_coff_format(object->range), out);
    const bool has_images = objdump_offload(in->run, request, object, NULL) != 0;
    if (wants_more_than_offloading(request) || !(is_coff || has_images))
        return true;
    in->is_answered = true;
    return false;
}

static bool follows(void *context, const char *path) {
    return gfxd_run_follows(((const input *)context)->run, path);
}

/* A member of a static library is taken as a file of its own. */
static bool on_member(void *context, gfxd_image *image) {
    input *in = context;
    if (image->kind != GFXD_IMAGE_OTHER || image->entry_id)
        return on_image(in, image);
    if (!image->truncated && show_outside(in, &(objdump_object){image->range, image->file, image->member})) {
        in->name = image->label;
        gfxd_walk(image->range, image->label, false, &in->run->walk,
                  &(gfxd_visitor){NULL, on_image, on_problem, in});
        in->name = in->run->file->path;
    }
    return !gfxd_run_stopped(in->run);
}

static void show_range(input *in, const gfxd_file *file, gfxd_range range) {
    gfxd_walk_options options = in->run->walk;
    options.only_image = file->image;
    options.is_searched = file->searched;
    gfxd_visitor visitor = {NULL, on_image, on_problem, in, follows};
    if (!file->image && gfxd_is_static_library(range)) {
        const bool is_empty = range.size == strlen(GFXD_THIN_MAGIC);
        in->is_answered = is_empty || !in->request->has[OBJDUMP_DISASSEMBLE];
        visitor.image = on_member;
        gfxd_walk_static_library(range, file->path, !file->is_stream, &options, &visitor);
    } else if (file->image || show_outside(in, &(objdump_object){range, file->path})) {
        gfxd_walk(range, file->path, !file->is_stream, &options, &visitor);
    }
}

static void conclude(const input *in, const gfxd_file *file) {
    gfxd_error note = {0};
    if (in->inner_count)
        gfxd_fail(&note, GFXD_NO_OFFSET,
                  "only its GPU code is shown, not any host code: %" PRIu64 " code object%s for %s",
                  in->inner_count, in->inner_count > 1 ? "s" : "", in->targets.list);
    else if (!in->is_answered && !file->searched)
        gfxd_fail(&note, GFXD_NO_OFFSET, "no GPU machine code found%s",
                  in->has_host ? ", and host machine code is not disassembled" : "");
    if (gfxd_failed(&note))
        on_problem(&(input){in->run, .name = file->path}, &(gfxd_problem){in->is_answered, .err = &note});
}

static bool show_file(input in, gfxd_file *file) {
    in.run->file = file;
    in.name = file->path;
    gfxd_error err = {0};
    const gfxd_range range = gfxd_file_open(file, &err);
    if (gfxd_failed(&err))
        on_problem(&in, &(gfxd_problem){.err = &err});
    if (range.source)
        show_range(&in, file, range);
    gfxd_source_release(range.source);
    in.run->weight_done += file->weight;
    conclude(&in, file);
    return in.is_answered || !file->searched;
}

void objdump_show_inputs(gfxd_run *run, objdump_request *request) {
    const gfxd_code_visitor view = objdump_code_visitor(request);
    gfxd_code_walk code = {&view};
    size_t next = 0;
    for (size_t argument = 0; argument < run->scope->inputs.count && !gfxd_run_stopped(run); argument++) {
        /* A directory that was searched before has no files of its own. */
        bool is_answered = next && (next == run->files.count || run->files.items[next].argument != argument);
        while (next < run->files.count && run->files.items[next].argument == argument &&
               !gfxd_run_stopped(run))
            is_answered |= show_file((input){run, request, &code}, &run->files.items[next++]);
        if (!is_answered) {
            gfxd_run_out(run);
            gfxd_run_fail(run, "%s: no GPU machine code found", run->scope->inputs.items[argument]);
        }
    }
    gfxd_code_walk_end(run, &code);
}
