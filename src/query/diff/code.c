/* To keep every code object open, or every kernel's text, would take gigabytes. So the inputs are
 * walked once for a hash of each text, and once more for the texts that differ. */
#include "query/diff/code.h"

#include "base/spool.h"
#include "listing/kernel_text.h"
#include "query/diff/patterns.h"

#include <stdlib.h>

/* The bytes of code that each thread's tables are sized for. */
enum { LINE_WEIGHT = 2 << 20, DECODER_WEIGHT = 8 << 20 };

typedef struct {
    gfxd_diff *diff;
    gfxd_spool *kept; /* NULL if only hashes are wanted */
    gfxd_file *file;  /* the one being walked */
    gfxd_compared_kernel *next;
    uint64_t images;
    gfxd_error problem;
    gfxd_lines *lines[GFXD_MAX_THREADS];
    gfxd_decoder *decoders[GFXD_MAX_THREADS];
} code_walk;

typedef struct {
    code_walk *walk;
    gfxd_image *image;
    gfxd_compared_kernel *first, *end;
    gfxd_spool texts;
    gfxd_error err;
} task;

static void note_text(gfxd_compared_kernel *compared, gfxd_kernel_text text) {
    compared->code_hash = text.hash;
    compared->is_code_partial = text.is_partial;
    compared->text_offset = text.offset;
    compared->text_size = text.size;
}

static void run_task(void *argument, gfxd_out *out, unsigned worker) {
    (void)out;
    task *t = argument;
    gfxd_lines **lines = &t->walk->lines[worker];
    gfxd_decoder **decoder = &t->walk->decoders[worker];
    *lines = *lines ? *lines : gfxd_lines_create(LINE_WEIGHT);
    *decoder =
        *decoder ? *decoder : gfxd_decoder_create(DECODER_WEIGHT / t->walk->diff->run->walk.threads, &t->err);
    if (!*lines || !*decoder) {
        gfxd_fail_no_memory(&t->err);
        return;
    }
    gfxd_elf elf;
    gfxd_error said = {0}; /* by the first walk */
    gfxd_image_open_elf(t->image, &elf, &said);
    const gfxd_kernel_list kernels = gfxd_kernels_load(&elf, GFXD_FROM_ALL, &said);
    gfxd_arena_check(&elf.arena, &t->err);
    gfxd_program program;
    gfxd_program_open(&program, &elf, (gfxd_program_options){.kernels = &kernels},
                      gfxd_failed(&said) ? &said : &t->err);
    gfxd_kernel_texts texts;
    gfxd_kernel_texts_open(&texts, &program, *decoder, *lines, t->walk->kept ? &t->texts : NULL, &t->err);
    for (gfxd_compared_kernel *r = t->first; r != t->end; r = r->next) {
        if (r->index >= kernels.count || !gfxd_text_equal(kernels.items[r->index].name, r->name->text))
            gfxd_fail(&t->err, GFXD_NO_OFFSET, "the file changed while it was being read");
        else if (r->is_wanted)
            note_text(r, gfxd_add_kernel_text(&texts, &kernels.items[r->index]));
    }
    gfxd_kernel_texts_close(&texts);
    gfxd_elf_close(&elf);
}

static void keep_texts(task *t, gfxd_range texts) {
    gfxd_spool *kept = t->walk->kept;
    gfxd_error *err = &t->walk->diff->err;
    gfxd_arena arena = {0};
    for (gfxd_compared_kernel *r = t->first; r != t->end; r = r->next)
        r->text_offset += kept->size;
    const gfxd_reader bytes = gfxd_range_load(texts, &arena, err);
    gfxd_spool_add(kept, bytes.data, bytes.size, err);
    gfxd_arena_free(&arena);
}

static void finish_task(void *argument, gfxd_out *out) {
    (void)out;
    task *t = argument;
    gfxd_diff *diff = t->walk->diff;
    gfxd_source *texts = gfxd_spool_finish(&t->texts, &diff->err);
    if (texts && t->walk->kept)
        keep_texts(t, gfxd_source_range(texts));
    gfxd_source_release(texts);
    gfxd_run_report(diff->run, t->image, &t->err);
    gfxd_image_release(t->image);
    free(t);
}

static bool on_image(void *context, gfxd_image *image) {
    code_walk *walk = context;
    if (image->kind != GFXD_IMAGE_CODE_OBJECT)
        return true;
    gfxd_compared_kernel *first = walk->next;
    bool is_wanted = false;
    for (walk->images++; walk->next && walk->next->image == walk->images; walk->next = walk->next->next)
        is_wanted |= walk->next->is_wanted;
    task *t = is_wanted ? malloc(sizeof *t) : NULL;
    if (t) {
        *t = (task){walk, gfxd_image_retain(image), first, walk->next};
        gfxd_run_submit(walk->diff->run, (gfxd_task){run_task, finish_task, t});
    } else if (is_wanted) {
        gfxd_run_out(walk->diff->run);
        gfxd_fail_no_memory(&walk->diff->err);
    }
    return walk->next != NULL;
}

static bool on_target(void *context, const gfxd_target *target) {
    return gfxd_selects_target(&((const code_walk *)context)->diff->run->selection, target);
}

/* The first walk has reported the damage. A problem matters here only if images go missing. */
static void on_problem(void *context, const gfxd_problem *problem) {
    if (!problem->is_warning)
        gfxd_pass_on(&((code_walk *)context)->problem, problem->err);
}

/* As in the first walk, so that the images come in the same order. */
static bool on_reference(void *context, const char *path) {
    const code_walk *walk = context;
    return gfxd_files_follow(&walk->diff->run->files, walk->file, path);
}

static void read_code(gfxd_diff *diff, gfxd_spool *kept) {
    code_walk walk = {diff, kept};
    const gfxd_visitor visitor = {on_target, on_image, on_problem, &walk, on_reference};
    for (gfxd_side side = GFXD_OLD; side < GFXD_SIDES; side++) {
        const gfxd_file_span files = diff->sides[side].files;
        walk.next = diff->inventory.sides[side].first;
        walk.images = 0;
        walk.problem = (gfxd_error){0};
        for (size_t i = 0; i < files.count && walk.next; i++) {
            walk.file = &files.items[i];
            gfxd_file_walk(walk.file, diff->run->walk, &visitor);
        }
        gfxd_run_out(diff->run);
        if (walk.next && gfxd_failed(&walk.problem))
            gfxd_run_fail(diff->run, "%s cannot be read again: %s", diff->sides[side].name,
                          walk.problem.what);
        else if (walk.next)
            gfxd_run_fail(diff->run, "%s changed while it was being read", diff->sides[side].name);
    }
    for (size_t i = 0; i < GFXD_MAX_THREADS; i++) {
        gfxd_lines_destroy(walk.lines[i]);
        gfxd_decoder_destroy(walk.decoders[i]);
    }
}

static void want_selected(gfxd_diff *diff, bool are_wanted) {
    for (gfxd_side side = GFXD_OLD; side < GFXD_SIDES; side++)
        for (gfxd_compared_kernel *r = diff->inventory.sides[side].first; r; r = r->next)
            r->is_wanted = are_wanted && gfxd_diff_selects(diff, r);
}

void gfxd_diff_hash_code(gfxd_diff *diff) {
    want_selected(diff, true);
    read_code(diff, NULL);
}

void gfxd_diff_keep_code(gfxd_diff *diff) {
    const gfxd_comparison *c = &diff->comparison;
    bool any = false;
    want_selected(diff, false);
    for (const gfxd_change *change = c->changes; change < c->changes + c->change_count; change++)
        if (change->code_differs)
            any = change->pair.of[GFXD_OLD]->is_wanted = change->pair.of[GFXD_NEW]->is_wanted = true;
    if (!any)
        return;
    gfxd_spool kept = {0};
    read_code(diff, &kept);
    diff->texts = gfxd_spool_finish(&kept, &diff->err);
}

void gfxd_diff_write_code(gfxd_diff *diff, const gfxd_change *change, gfxd_out *out) {
    if (gfxd_failed(&diff->err))
        return;
    gfxd_range tables[GFXD_SIDES];
    for (size_t i = 0; i < GFXD_SIDES; i++)
        tables[i] = gfxd_range_clip(gfxd_source_range(diff->texts), change->pair.of[i]->text_offset,
                                    change->pair.of[i]->text_size);
    gfxd_write_code_diff(&diff->differ, tables, out, &diff->err);
}
