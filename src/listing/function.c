#include "listing/function.h"

#include "listing/pointers.h"

/* What is known of each byte of the code. */
enum { STARTS = 1, IS_TARGET = 2 };

gfxd_steps gfxd_steps_start(const gfxd_function *function) {
    gfxd_steps steps = {function, gfxd_lines_start(function->lines, function->region->isa, function->code)};
    steps.cursor.code.size = steps.cursor.code.pos = function->region->header_size;
    return steps;
}

/* Takes the symbols up to the cursor, and lets it read up to the next one. */
static gfxd_symbols pass_symbols(gfxd_steps *steps) {
    const gfxd_region *region = steps->function->region;
    const gfxd_symbol *all = region->symbols.items;
    const size_t first = steps->next_symbol;
    size_t next = first;
    while (next < region->symbols.count && all[next].value - region->symbol->value <= steps->cursor.code.pos)
        next++;
    steps->next_symbol = next;
    steps->cursor.code.size =
        (size_t)(next < region->symbols.count ? all[next].value - region->symbol->value : region->size);
    return (gfxd_symbols){all + first, next - first};
}

bool gfxd_steps_next(gfxd_steps *steps, gfxd_step *step) {
    const gfxd_function *f = steps->function;
    gfxd_reader *code = &steps->cursor.code;
    if (code->pos == f->region->size)
        return false;
    step->address = f->region->symbol->value + code->pos;
    step->symbols = gfxd_reader_left(code) ? (gfxd_symbols){0} : pass_symbols(steps);
    step->line = gfxd_is_data_symbol(f->region->symbol) ? gfxd_line_next_data(&steps->cursor)
                                                        : gfxd_line_next(&steps->cursor);
    step->label = step->target = NULL;
    step->reference.kind = GFXD_REFERS_TO_NOTHING;
    if (steps->next_label < f->label_count && f->labels[steps->next_label].address == step->address)
        step->label = &f->labels[steps->next_label++];

    const bool branches = step->line.is.flags & GFXD_LINE_BRANCHES;
    if (steps->next_reference < f->reference_count &&
        f->references[steps->next_reference].address == step->address)
        step->reference = f->references[steps->next_reference++];
    else if (branches)
        step->reference = (gfxd_reference){step->address,
                                           step->line.is.flags & GFXD_LINE_READS_PC ? GFXD_REFERS_BY_CALL
                                                                                    : GFXD_REFERS_BY_JUMP,
                                           {.value = gfxd_line_target(step->line, step->address)}};
    const gfxd_reference_kind kind = step->reference.kind;
    if ((branches || kind == GFXD_REFERS_BY_JUMP) && kind != GFXD_REFERS_BY_RELOCATION &&
        !step->reference.to.symbol)
        step->target = gfxd_function_label_at(f, step->reference.to.value);
    return true;
}

gfxd_reader gfxd_step_bytes(const gfxd_function *function, const gfxd_step *step) {
    gfxd_reader code = function->code;
    gfxd_read_bytes(&code, step->address - function->region->symbol->value);
    return gfxd_read_part(&code, step->line.is.size);
}

bool gfxd_step_decode(const gfxd_function *function, const gfxd_step *step, gfxd_instruction *out) {
    gfxd_reader bytes = gfxd_step_bytes(function, step);
    if ((step->line.is.flags & GFXD_LINE_IS_DATA) || !gfxd_decode(function->region->isa, &bytes, out))
        return false;
    if (step->line.is.context & UINT8_MAX)
        gfxd_apply_banks(out, (uint8_t)step->line.is.context);
    return true;
}

const gfxd_label *gfxd_function_label_at(const gfxd_function *function, uint64_t address) {
    size_t low = 0, high = function->label_count;
    while (low < high) {
        const size_t middle = low + (high - low) / 2;
        if (function->labels[middle].address < address)
            low = middle + 1;
        else
            high = middle;
    }
    return low < function->label_count && function->labels[low].address == address ? &function->labels[low]
                                                                                   : NULL;
}

/* Returns whether it is a new one. */
static bool mark_target(const gfxd_function *f, uint8_t *marks, uint64_t address) {
    const uint64_t offset = address - f->region->symbol->value;
    if (offset >= f->region->size || (marks[offset] & IS_TARGET))
        return false;
    marks[offset] |= IS_TARGET;
    return true;
}

/* Also lists the transfers, and finds whether any instruction reads the program counter. */
static bool mark_branches(gfxd_function *f, uint8_t *marks, bool *reads_pc, gfxd_arena *arena,
                          gfxd_error *err) {
    unsigned flags = 0;
    f->transfer_count = 0;
    gfxd_step step;
    for (gfxd_steps steps = gfxd_steps_start(f); gfxd_steps_next(&steps, &step);) {
        marks[step.address - f->region->symbol->value] |= STARTS;
        flags |= step.line.is.flags;
        if (!(step.line.is.flags & GFXD_LINE_TRANSFERS))
            continue;
        f->transfers = gfxd_arena_grow(arena, f->transfers, f->transfer_count, sizeof *f->transfers, err);
        if (!f->transfers)
            return false;
        f->transfers[f->transfer_count++] = step.address;
        if ((step.line.is.flags & GFXD_LINE_BRANCHES) &&
            !gfxd_links_within(f->links, f->region->symbol->section, step.address, step.line.is.size).count)
            mark_target(f, marks, step.reference.to.value);
    }
    *reads_pc = flags & GFXD_LINE_READS_PC;
    return true;
}

static bool make_labels(gfxd_function *f, const uint8_t *marks, gfxd_arena *arena, gfxd_error *err) {
    const uint8_t *end = marks + f->region->size;
    size_t unnamed = 0;
    f->label_count = 0;
    for (const uint8_t *at = marks; (at = memchr(at, STARTS | IS_TARGET, (size_t)(end - at))); at++) {
        f->labels = gfxd_arena_grow(arena, f->labels, f->label_count, sizeof *f->labels, err);
        if (!f->labels)
            return false;
        const uint64_t address = f->region->symbol->value + (uint64_t)(at - marks);
        const gfxd_symbol *symbol = gfxd_symbol_before(f->region->symbols, address);
        const bool is_named = at != marks && symbol->value == address;
        f->labels[f->label_count++] = (gfxd_label){address, is_named ? symbol : NULL, unnamed};
        unnamed += !is_named;
    }
    return true;
}

/* Padding lies past all that is named or stated to be code. With no stated size, a short run is not enough.
 */
static size_t size_before_padding(const gfxd_function *f, const uint8_t *marks) {
    enum { SHORTEST_UNSTATED = 16 };
    const gfxd_region *region = f->region;
    const uint64_t start = region->symbol->value, stated = region->symbol->size;
    uint64_t least = region->symbols.items[region->symbols.count - 1].value - start + 1;
    least = stated > least ? stated : least;
    least = region->header_size > least ? region->header_size : least;
    const size_t size = (size_t)region->size;
    size_t end = size;
    uint64_t last = 0, word = 0;
    gfxd_peek_le(&f->code, size - 4, 4, &last);
    while (end >= 4 && end - 4 >= least && marks[end - 4] == STARTS &&
           gfxd_peek_le(&f->code, end - 4, 4, &word) && word == last)
        end -= 4;
    return stated || size - end >= SHORTEST_UNSTATED ? end : size;
}

static bool mark_long_jumps(const gfxd_function *f, uint8_t *marks) {
    bool found = false;
    for (size_t i = 0; i < f->reference_count; i++)
        if (f->references[i].kind == GFXD_REFERS_BY_JUMP && !f->references[i].to.symbol)
            found |= mark_target(f, marks, f->references[i].to.value);
    return found;
}

bool gfxd_function_analyse(gfxd_function *f, gfxd_arena *arena, gfxd_error *err) {
    const gfxd_region *region = f->region;
    uint8_t *marks = gfxd_arena_alloc(arena, region->size, 1, err);
    if (!marks)
        return false;
    memset(marks, 0, (size_t)region->size);
    bool reads_pc;
    if (!mark_branches(f, marks, &reads_pc, arena, err) || !make_labels(f, marks, arena, err))
        return false;
    if (reads_pc ||
        gfxd_links_within(f->links, region->symbol->section, region->symbol->value, region->size).count) {
        if (!gfxd_find_references(f, arena, err))
            return false;
        /* A long jump is one more way into a label, and so can change what is known there. */
        if (mark_long_jumps(f, marks) &&
            !(make_labels(f, marks, arena, err) && gfxd_find_references(f, arena, err)))
            return false;
    }
    f->size_before_padding = size_before_padding(f, marks);
    return true;
}
