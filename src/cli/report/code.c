/* The code of the kernels on a report's shortlist, with its branches, live registers and source lines. */
#include "base/escape.h"
#include "base/number.h"
#include "cli/disasm/annotations.h"
#include "cli/disasm/disasm.h"
#include "cli/report/report.h"

#include <stdlib.h>

/* Those of one image, in address order. */
typedef struct {
    const cli_listed_kernel *items;
    size_t count;
} wanted;

static int compare_with_kernel(const void *symbol, const void *kernel) {
    const gfxd_symbol *a = symbol;
    const cli_listed_kernel *b = kernel;
    return a->section != b->section ? gfxd_compare(a->section, b->section)
                                    : gfxd_compare(a->value, b->address);
}

static const cli_listed_kernel *kernel_of(const wanted *w, const gfxd_region *region) {
    return region->kernel && region->kernel->function
               ? bsearch(region->kernel->function, w->items, w->count, sizeof *w->items, compare_with_kernel)
               : NULL;
}

/* What is wrong with the object has been said with its findings. */
static void load_wanted(cli_code *code, gfxd_error *err) {
    gfxd_error said = {0};
    wanted *w = gfxd_arena_alloc(&code->elf.arena, 1, sizeof *w, err);
    gfxd_program_open(&code->program, &code->elf, (gfxd_program_options){0}, &said);
    const gfxd_regions all = code->program.regions;
    code->regions.items = gfxd_arena_alloc(&code->elf.arena, all.count, sizeof *all.items, err);
    if (!w || !code->regions.items)
        return;
    *w = *(const wanted *)code->context;
    code->own = w;
    for (size_t i = 0; i < all.count; i++)
        if (kernel_of(w, &all.items[i]))
            code->regions.items[code->regions.count++] = all.items[i];
}

typedef struct {
    gfxd_out *out;
    const cli_code_piece *piece;
    cli_disasm_subject subject;
    gfxd_intern_table places;
} writer;

/* A place is spelt out the first time, and goes by its number after that. */
static void write_source(writer *w, uint64_t address) {
    gfxd_source_place place;
    const size_t known = w->places.count;
    const gfxd_interned *interned = NULL;
    if (cli_disasm_place(&w->subject, address, &place) && place.line) {
        const uint64_t key[] = {gfxd_hash_text(0, place.file), place.line};
        interned = gfxd_intern(&w->places, (gfxd_text){(const char *)key, sizeof key}, w->piece->scratch,
                               w->piece->err);
    }
    if (!interned || interned->number < known) {
        cli_record_number(w->out, interned ? interned->number : GFXD_UNKNOWN);
        return;
    }
    gfxd_text text;
    gfxd_out_string(w->out, ",[");
    gfxd_out_json(w->out, place.file);
    cli_record_number(w->out, place.line);
    if (w->piece->code->run->options->shows_source &&
        cli_source_lines_text(w->piece->code->source_lines, place, &text))
        cli_record_text(w->out, text);
    gfxd_out_char(w->out, ']');
}

static void write_reference(const writer *w, const gfxd_step *step) {
    const gfxd_function *f = w->subject.function;
    const char *remark = gfxd_step_remark(f, step);
    gfxd_label_room room;
    if (step->target) {
        cli_record_text(w->out, gfxd_label_name(step->target, &room));
        cli_record_number(w->out, step->target->address - f->region->symbol->value);
    } else if (step->reference.kind != GFXD_REFERS_TO_NOTHING) {
        char buffer[GFXD_OUT_RESERVE_MAX];
        gfxd_out inside = gfxd_out_make(buffer, sizeof buffer, gfxd_sink_into_json_string, w->out);
        gfxd_out_format(w->out, ",\"%s", gfxd_reference_verb(step->reference.kind));
        gfxd_write_referent(&inside, f, step->reference.to);
        gfxd_out_flush(&inside);
        gfxd_out_char(w->out, '"');
    } else if (remark) {
        cli_record_text(w->out, gfxd_text_of(remark));
    }
}

static void write_step(writer *w, const gfxd_step *step) {
    const cli_disasm_subject *s = &w->subject;
    const bool names_label = gfxd_step_names_label(step);
    gfxd_label_room room;
    gfxd_out_string(w->out, ",[");
    gfxd_out_decimal(w->out, step->address - s->function->region->symbol->value);
    cli_record_text(w->out, names_label ? gfxd_line_before_target(step->line)
                                        : (gfxd_text){step->line.text, step->line.is.length});
    cli_record_text(w->out, step->label ? gfxd_label_name(step->label, &room) : gfxd_text_of(""));
    cli_record_number(w->out, gfxd_block_depth(s->function, step->block));
    for (unsigned file = 0; file < GFXD_REGISTER_FILES; file++)
        cli_record_number(w->out,
                          step->index < s->liveness.count ? s->liveness.before[step->index].of[file] : 0);
    write_source(w, step->address);
    write_reference(w, step);
    gfxd_out_char(w->out, ']');
}

static void write_kernel(const cli_code_piece *piece, gfxd_out *out) {
    writer w = {out, piece};
    if (!cli_disasm_study(piece, &w.subject))
        return;
    cli_record_begin(out, "code");
    cli_record_number(out, kernel_of(piece->code->own, piece->region)->number);
    gfxd_out_string(out, ",\"0x");
    gfxd_out_hex(out, piece->region->symbol->value, 1);
    gfxd_out_string(out, "\",");
    cli_disasm_peaks_json(out, &w.subject);
    gfxd_step step;
    for (gfxd_steps steps = gfxd_steps_start(piece->function, piece->lines);
         piece->function->block_count && gfxd_steps_next(&steps, &step);)
        write_step(&w, &step);
    cli_record_end(out);
}

static void write_quoted(const cli_report_state *report) {
    if (!report->quoted.count)
        return;
    gfxd_out *out = cli_run_out(report->run);
    cli_record_begin(out, "quoted");
    for (size_t i = 0; i < report->quoted.count; i++)
        cli_record_text(out, gfxd_text_of(report->quoted.items[i]));
    cli_record_end(out);
}

void cli_report_write_code(cli_report_state *report, gfxd_error *err) {
    const cli_listed_kernel *all = report->shortlist.items;
    wanted next = {0};
    const cli_code_view view = {GFXD_LOOPS, &next, .sources = cli_sources_create(report->run),
                                .load = load_wanted, .list = write_kernel};
    cli_code_walk walk = {&view};
    for (size_t first = 0; first < report->shortlist.count; first += next.count) {
        next = (wanted){&all[first], 1};
        while (first + next.count < report->shortlist.count &&
               all[first + next.count].image_number == all[first].image_number)
            next.count++;
        cli_code_walk_add(report->run, all[first].image, &walk);
    }
    cli_code_walk_end(report->run, &walk);
    report->quoted = cli_sources_quoted(view.sources, &report->arena, err);
    write_quoted(report);
    cli_sources_destroy(view.sources);
}
