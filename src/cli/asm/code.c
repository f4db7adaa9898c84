/* Functions as assembly. */
#include "base/text.h"
#include "cli/asm/source.h"

#include <inttypes.h>
#include <stdio.h>

enum { WORD = 4 };

typedef struct {
    cli_asm *source;
    gfxd_function function;
    size_t number;
} writer;

/* A branch to a symbol that other objects can see would be left to the linker. */
static bool has_own_name(const gfxd_label *label) {
    return label->symbol && label->symbol->binding == GFXD_STB_LOCAL;
}

static void write_label(const writer *w, const gfxd_label *label) {
    if (has_own_name(label))
        cli_asm_write_operand(w->source, label->symbol);
    else
        gfxd_out_format(w->source->out, ".LBB%zu_%zu", w->number, (size_t)(label - w->function.labels));
}

typedef struct {
    char text[48];
} anchor;

/* A label on an instruction's own line, so that lines added around it do not part it from its relocations. */
static anchor anchor_at(const writer *w, uint64_t address) {
    anchor label;
    (void)snprintf(label.text, sizeof label.text, ".L%zu_%" PRIx64, w->number,
                   address - w->function.region->symbol->value);
    return label;
}

static bool branches_out(const gfxd_step *step) {
    return (step->line.is.flags & GFXD_LINE_BRANCHES) && !step->target &&
           step->reference.kind != GFXD_REFERS_BY_RELOCATION;
}

/* Whether it completes a distance that a linker or an assembler has filled in. */
static bool has_resolved_distance(const gfxd_step *step) {
    return step->reference.kind != GFXD_REFERS_TO_NOTHING && step->reference.distance.counter &&
           !step->reference.distance.is_relocated;
}

/* The function's own label that a resolved distance leads to, or NULL. */
static const gfxd_label *label_of(const gfxd_function *f, const gfxd_step *step) {
    return step->reference.to.symbol ? NULL : gfxd_function_label_at(f, step->reference.to.value);
}

static cli_asm_target target_of(const writer *w, const gfxd_step *step) {
    return cli_asm_target_of(w->source, w->function.region->symbol->section, step->reference.to);
}

static void write_distance_part(const writer *w, const gfxd_step *step, cli_asm_target target,
                                uint64_t literal, uint32_t type) {
    const uint64_t addend = literal - step->reference.distance.counter;
    const gfxd_label *label = label_of(&w->function, step);
    cli_asm_begin_relocation(w->source, anchor_at(w, literal - WORD).text, WORD, type);
    if (label) {
        write_label(w, label);
        gfxd_out_format(w->source->out, "%+" PRId64, (int64_t)addend);
    } else {
        cli_asm_write_target(w->source, target, addend);
    }
    gfxd_out_char(w->source->out, '\n');
}

static void write_distance(const writer *w, const gfxd_step *step) {
    const gfxd_distance distance = step->reference.distance;
    const cli_asm_target target = target_of(w, step);
    const bool is_got = target.is_got_entry, is_whole = distance.high == distance.low;
    if (!distance.low || !target.is_settled) {
        cli_asm_note_unrelocated(w->source, distance.low ? "what this address belongs to cannot be told"
                                                         : "this distance is not added as a literal");
    } else if (is_whole && !is_got) {
        write_distance_part(w, step, target, distance.low, GFXD_R_REL64);
    } else {
        write_distance_part(w, step, target, distance.low, is_got ? GFXD_R_GOTPCREL32_LO : GFXD_R_REL32_LO);
        if (distance.high && !is_whole)
            write_distance_part(w, step, target, distance.high,
                                is_got ? GFXD_R_GOTPCREL32_HI : GFXD_R_REL32_HI);
    }
}

static void write_branch_out(const writer *w, const gfxd_step *step) {
    const cli_asm_target target = target_of(w, step);
    if (!target.is_settled || target.is_got_entry) {
        cli_asm_note_unrelocated(w->source, "this branch leads to no section");
        return;
    }
    cli_asm_begin_relocation(w->source, anchor_at(w, step->address).text, 0, GFXD_R_REL16);
    cli_asm_write_target(w->source, target, 0);
    gfxd_out_char(w->source->out, '\n');
}

/* The program counter that a relocated literal in this step is added to, or 0. */
static uint64_t counter_for(const gfxd_function *f, const gfxd_step *step, size_t next_reference) {
    const gfxd_reference *sum = &step->reference;
    if (sum->kind == GFXD_REFERS_TO_NOTHING) { /* the low half, which the high one completes */
        if (next_reference == f->reference_count)
            return 0;
        sum = &f->references[next_reference];
    }
    return sum->distance.is_relocated ? sum->distance.counter : 0;
}

/* Whether it reads the program counter for a use that we have not followed, such as a load's own offset. */
static bool loses_counter(const gfxd_function *f, const gfxd_step *step, size_t next_reference) {
    enum { MOST_LOOKED_AT = 64 };
    if (!(step->line.is.flags & GFXD_LINE_READS_PC) ||
        !gfxd_text_starts((gfxd_text){step->line.text, step->line.is.length}, "s_get"))
        return false;
    for (size_t i = next_reference; i < f->reference_count && i - next_reference < MOST_LOOKED_AT; i++)
        if (f->references[i].distance.counter == step->address + step->line.is.size ||
            (f->references[i].kind == GFXD_REFERS_BY_RELOCATION && i == next_reference))
            return false;
    return true;
}

/* `next_reference` is the first that lies past the step. */
static bool needs_anchor(const writer *w, const gfxd_step *step, size_t next_reference) {
    const gfxd_function *f = &w->function;
    if (branches_out(step) ||
        (step->reference.kind != GFXD_REFERS_TO_NOTHING && step->reference.distance.low) ||
        gfxd_links_within(f->links, f->region->symbol->section, step->address, step->line.is.size).count)
        return true;
    return next_reference < f->reference_count &&
           f->references[next_reference].distance.low == step->address + WORD;
}

/* Whether the assembler would make these very bytes of the line's text. */
static bool assembles_again(const writer *w, gfxd_reader bytes, gfxd_line line) {
    const gfxd_isa *isa = w->function.region->isa;
    gfxd_reader again = bytes;
    gfxd_instruction instruction;
    if (!gfxd_decode(w->source->isa, &again, &instruction) || !gfxd_assembles_again(&instruction, bytes))
        return false;
    char text[GFXD_MAX_TEXT];
    return isa == w->source->isa ||
           gfxd_text_equal((gfxd_text){text, (size_t)(gfxd_format(&instruction, text) - text)},
                           (gfxd_text){line.text, line.is.length});
}

static void write_instruction(const writer *w, const gfxd_step *step) {
    cli_asm *source = w->source;
    gfxd_out *out = source->out;
    gfxd_reader bytes = gfxd_step_bytes(&w->function, step);
    const bool is_data = step->line.is.flags & GFXD_LINE_IS_DATA;
    const bool is_raw = !is_data && !assembles_again(w, bytes, step->line);
    source->undecoded += is_data;
    source->instructions.all += !is_data;
    source->instructions.raw += is_raw;
    gfxd_out_char(out, '\t');
    for (const char *before = ".long "; is_raw && gfxd_reader_left(&bytes); before = ", ")
        gfxd_out_format(out, "%s0x%08" PRIx64, before, gfxd_read_le(&bytes, 4));
    gfxd_out_string(out, is_raw ? " ; " : "");
    if (step->target && (step->line.is.flags & GFXD_LINE_BRANCHES)) {
        gfxd_out_write(out, step->line.text, gfxd_line_before_target(step->line).size);
        write_label(w, step->target);
    } else {
        gfxd_out_write(out, step->line.text, step->line.is.length);
    }
    gfxd_out_char(out, '\n');
}

static void write_step(const writer *w, const gfxd_step *step, size_t next_reference) {
    if (needs_anchor(w, step, next_reference)) {
        const anchor label = anchor_at(w, step->address);
        gfxd_out_format(w->source->out, "%s:", label.text);
        write_instruction(w, step);
        cli_asm_write_links(w->source, label.text, w->function.region->symbol->section, step->address,
                            gfxd_step_bytes(&w->function, step),
                            counter_for(&w->function, step, next_reference));
    } else {
        write_instruction(w, step);
    }
    if (branches_out(step))
        write_branch_out(w, step);
    else if (has_resolved_distance(step))
        write_distance(w, step);
    else if (loses_counter(&w->function, step, next_reference))
        cli_asm_note_unrelocated(w->source, "what is added to this program counter cannot be followed");
}

static void write_steps(const writer *w) {
    const gfxd_function *f = &w->function;
    gfxd_step step;
    for (gfxd_steps steps = gfxd_steps_start(f);
         gfxd_steps_next(&steps, &step) &&
         step.address - f->region->symbol->value < f->size_before_padding;) {
        for (size_t i = 0; i < step.symbols.count; i++)
            cli_asm_define(w->source, &step.symbols.items[i]);
        cli_asm_define_marks(w->source, f->region->symbol->section, step.address, step.line.is.size);
        if (step.label && !has_own_name(step.label)) {
            write_label(w, step.label);
            gfxd_out_string(w->source->out, ":\n");
        }
        write_step(w, &step, steps.next_reference);
    }
}

static void write_function(writer *w, gfxd_arena *scratch) {
    cli_asm *source = w->source;
    gfxd_function *f = &w->function;
    const gfxd_region *region = f->region;
    if (!gfxd_function_analyse(f, scratch, source->err))
        return;
    const uint64_t offset = region->symbol->value - source->elf->sections[region->symbol->section].address;
    if (region->kernel && offset % (1 << CLI_ASM_KERNEL_ALIGNMENT_LOG) == 0)
        gfxd_out_format(source->out, "\t.p2align %d\n", CLI_ASM_KERNEL_ALIGNMENT_LOG);
    write_steps(w);
    const uint64_t end = region->symbol->value + f->size_before_padding;
    for (const gfxd_symbol *s = region->symbols.items; s < region->symbols.items + region->symbols.count; s++)
        cli_asm_write_size(source, s, s->value + s->size == end);
    cli_asm_define_marks(source, region->symbol->section, end, region->size - f->size_before_padding);
    uint64_t word = 0;
    if (f->size_before_padding < region->size && gfxd_peek_le(&f->code, f->size_before_padding, 4, &word))
        gfxd_out_format(source->out, "\t.fill %" PRIu64 ", 4, 0x%08" PRIx64 " ; padding\n",
                        (region->size - f->size_before_padding) / 4, word);
}

static void find_marks_of_step(const writer *w, const gfxd_step *step, size_t next_reference) {
    const gfxd_function *f = &w->function;
    if (branches_out(step) || (has_resolved_distance(step) && !label_of(f, step)))
        cli_asm_need_mark(w->source, target_of(w, step));
    const uint64_t counter = counter_for(f, step, next_reference);
    if (!counter)
        return;
    const gfxd_links links =
        gfxd_links_within(f->links, f->region->symbol->section, step->address, step->line.is.size);
    for (size_t i = 0; i < links.count; i++)
        cli_asm_need_mark(w->source, cli_asm_target_of_link(w->source, &links.items[i], counter));
}

void cli_asm_find_marks_in(cli_asm *source, const gfxd_region *region) {
    if (gfxd_is_data_symbol(region->symbol))
        return;
    gfxd_arena scratch = {0};
    const gfxd_reader code =
        gfxd_range_load(gfxd_region_range(source->elf, region, 0), &scratch, source->err);
    writer w = {source, {region, &source->links, source->lines, code}};
    gfxd_step step;
    if (code.size && gfxd_function_analyse(&w.function, &scratch, source->err))
        for (gfxd_steps steps = gfxd_steps_start(&w.function); gfxd_steps_next(&steps, &step);)
            find_marks_of_step(&w, &step, steps.next_reference);
    gfxd_arena_free(&scratch);
}

void cli_asm_write_region(cli_asm *source, const gfxd_region *region, size_t number) {
    gfxd_arena scratch = {0};
    const gfxd_reader code =
        gfxd_range_load(gfxd_region_range(source->elf, region, 0), &scratch, source->err);
    gfxd_out_char(source->out, '\n');
    if (code.size && gfxd_is_data_symbol(region->symbol))
        cli_asm_write_span(source, region->symbol->section, region->symbols, code.size, code);
    else if (code.size)
        write_function(&(writer){source, {region, &source->links, source->lines, code}, number}, &scratch);
    gfxd_arena_free(&scratch);
}
