#include "analysis/kernel_text.h"

#include "analysis/inventory.h"
#include "base/escape.h"
#include "base/number.h"

#include <stdlib.h>

typedef struct {
    const gfxd_object_code *code;
    gfxd_out *out;
    gfxd_error *err;
    gfxd_arena arena;
    gfxd_intern_table seen; /* the regions that are in `reached` */
    const gfxd_region **reached;
    size_t first_label; /* the number that the function's labels start from */
    gfxd_function function;
    uint64_t *distances; /* the addresses of its literals that hold a distance, in order */
} writer;

/* Queues the function, if there is one and it is new. */
static void reach(writer *w, const gfxd_region *region) {
    if (!region)
        return;
    const size_t count = w->seen.count, index = (size_t)(region - w->code->regions.items);
    gfxd_intern(&w->seen, (gfxd_text){(const char *)&index, sizeof index}, &w->arena, w->err);
    if (w->seen.count == count)
        return;
    w->reached = (const gfxd_region **)gfxd_arena_grow(&w->arena, (void *)w->reached, count,
                                                       sizeof *w->reached, w->err);
    if (w->reached)
        w->reached[count] = region;
    else
        w->seen = (gfxd_intern_table){0};
}

static int compare_addresses(const void *a, const void *b) {
    return gfxd_compare(*(const uint64_t *)a, *(const uint64_t *)b);
}

static bool find_distances(writer *w) {
    const gfxd_function *f = &w->function;
    w->distances = gfxd_arena_alloc(&w->arena, f->reference_count, 2 * sizeof *w->distances, w->err);
    if (!w->distances)
        return false;
    for (size_t i = 0; i < f->reference_count; i++) {
        w->distances[2 * i] = f->references[i].distance.low;
        w->distances[2 * i + 1] = f->references[i].distance.high;
    }
    qsort(w->distances, 2 * f->reference_count, sizeof *w->distances, compare_addresses);
    return true;
}

static bool holds_distance(const writer *w, const gfxd_step *step) {
    const gfxd_function *f = &w->function;
    const uint64_t literal = step->address + 4;
    return step->line.is.size > 4 && f->reference_count &&
           (bsearch(&literal, w->distances, 2 * f->reference_count, sizeof literal, compare_addresses) ||
            gfxd_links_within(f->links, f->region->symbol->section, literal, 4).count);
}

/* The literal is the operand in hex, or else the last. */
static void write_without_literal(gfxd_out *out, gfxd_text text) {
    const char *hex = memmem(text.data, text.size, "0x", strlen("0x"));
    size_t start = hex ? (size_t)(hex - text.data) : text.size, end = start;
    while (start && text.data[start - 1] != ' ')
        start--;
    while (end < text.size && text.data[end] != ',' && text.data[end] != ' ')
        end++;
    gfxd_out_write(out, text.data, start);
    gfxd_out_string(out, "<offset>");
    gfxd_out_write(out, text.data + end, text.size - end);
}

static void write_label(const writer *w, const gfxd_label *label) {
    gfxd_out_char(w->out, GFXD_LABEL_MARK);
    gfxd_out_decimal(w->out, w->first_label + (size_t)(label - w->function.labels));
}

/* A place with no symbol goes by its section alone, since its offset there is the linker's choice. */
static void write_target(writer *w, const gfxd_step *step) {
    const gfxd_function *f = &w->function;
    const gfxd_pointer pointer = step->reference.to;
    const gfxd_label *label = pointer.symbol ? NULL : gfxd_function_label_at(f, pointer.value);
    if (label) {
        write_label(w, label);
        return;
    }
    const gfxd_location to = gfxd_locate(f->links, f->region->symbol->section, pointer);
    gfxd_out_printable(w->out, to.name.size ? gfxd_stable_name(to.name) : gfxd_text_of("<address>"));
    if (to.symbol && to.offset) {
        gfxd_out_string(w->out, to.offset >> 63 ? "" : "+");
        w->out->pos = gfxd_put_signed(gfxd_out_reserve(w->out, GFXD_NUMBER_MAX), (int64_t)to.offset);
    }
    gfxd_out_string(w->out, to.is_got_entry ? "@got" : "");
    if (to.symbol)
        reach(w, gfxd_object_function_at(w->code, to.symbol));
}

static void write_step(writer *w, const gfxd_step *step) {
    if (step->label) {
        write_label(w, step->label);
        gfxd_out_char(w->out, '\n');
    }
    const bool branches = step->line.is.flags & GFXD_LINE_BRANCHES;
    const gfxd_text text =
        branches ? gfxd_line_before_target(step->line) : (gfxd_text){step->line.text, step->line.is.length};
    gfxd_out_string(w->out, "  ");
    if (holds_distance(w, step))
        write_without_literal(w->out, text);
    else
        gfxd_out_write(w->out, text.data, text.size);
    if (step->reference.kind != GFXD_REFERS_TO_NOTHING) {
        gfxd_out_string(w->out, branches ? "" : " ; ");
        write_target(w, step);
    }
    gfxd_out_char(w->out, '\n');
}

/* Padding depends on what follows, so a stated size is believed where it leaves out more. */
static uint64_t size_of_code(const gfxd_function *f) {
    const uint64_t stated = f->region->symbol->size;
    return stated > f->region->header_size && stated < f->size_before_padding ? stated
                                                                              : f->size_before_padding;
}

static void write_function(writer *w, const gfxd_region *region) {
    const gfxd_object_code *code = w->code;
    gfxd_function *f = &w->function;
    *f = (gfxd_function){region, &code->links, code->lines,
                         gfxd_range_load(gfxd_region_range(code->elf, region, 0), &w->arena, w->err)};
    if (f->code.size < region->size || !gfxd_function_analyse(f, &w->arena, w->err) || !find_distances(w))
        return;
    const uint64_t size = size_of_code(f);
    gfxd_step step;
    for (gfxd_steps steps = gfxd_steps_start(f);
         gfxd_steps_next(&steps, &step) && step.address - region->symbol->value < size;)
        write_step(w, &step);
    w->first_label += f->label_count;
}

void gfxd_write_kernel_text(const gfxd_object_code *code, const gfxd_kernel *kernel, gfxd_out *out,
                            gfxd_error *err) {
    writer w = {code, out, err};
    if (!kernel->value[GFXD_KERNEL_CODE_BYTES])
        return;
    reach(&w, gfxd_object_kernel_code(code, kernel));
    for (size_t i = 0; i < w.seen.count; i++) {
        if (i) {
            gfxd_out_string(out, "; function ");
            gfxd_out_printable(out, gfxd_stable_name(w.reached[i]->symbol->name));
            gfxd_out_char(out, '\n');
        }
        write_function(&w, w.reached[i]);
    }
    gfxd_arena_free(&w.arena);
}
