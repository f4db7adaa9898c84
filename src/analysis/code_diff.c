#include "analysis/code_diff.h"

#include "analysis/alignment.h"
#include "analysis/kernel_text.h"

enum { CONTEXT = 3 };

#define NO_LABEL SIZE_MAX

typedef struct {
    gfxd_text text; /* up to any label; empty for the label's own line */
    size_t label;
} line;

typedef struct {
    line *lines;
    uint64_t *hashes;
    size_t count, label_count;
} listing;

typedef struct {
    size_t old, new; /* indices of lines */
} position;

typedef struct {
    listing old, new;
    size_t *matches;
    gfxd_out *out;
} differ;

static gfxd_text take_line(gfxd_text *text) {
    const char *end = memchr(text->data, '\n', text->size);
    const size_t size = end ? (size_t)(end - text->data) : text->size, taken = size + (end != NULL);
    const gfxd_text first = {text->data, size};
    *text = (gfxd_text){text->data + taken, text->size - taken};
    return first;
}

static line parse_line(gfxd_text text) {
    const char *mark = memchr(text.data, GFXD_LABEL_MARK, text.size);
    if (!mark)
        return (line){text, NO_LABEL};
    line parsed = {{text.data, (size_t)(mark - text.data)}, 0};
    while (++mark < text.data + text.size)
        parsed.label = 10 * parsed.label + (size_t)(*mark - '0');
    return parsed;
}

static bool parse(listing *l, gfxd_text text, gfxd_arena *arena, gfxd_error *err) {
    for (gfxd_text rest = text; rest.size; take_line(&rest))
        l->count++;
    l->lines = gfxd_arena_alloc(arena, l->count, sizeof *l->lines, err);
    l->hashes = gfxd_arena_alloc(arena, l->count, sizeof *l->hashes, err);
    if (!l->lines || !l->hashes)
        return false;
    for (size_t i = 0; i < l->count; i++) {
        const line parsed = l->lines[i] = parse_line(take_line(&text));
        l->hashes[i] = gfxd_hash_text(0, parsed.text);
        if (parsed.label != NO_LABEL && parsed.label >= l->label_count)
            l->label_count = parsed.label + 1;
    }
    return true;
}

/* The lines were aligned without their labels' numbers. Two branches are the same only if their labels are.
 */
static bool unite_labels(differ *d, gfxd_arena *arena, gfxd_error *err) {
    size_t *numbers = gfxd_arena_alloc(arena, d->new.label_count, sizeof *numbers, err);
    if (!numbers)
        return false;
    for (size_t i = 0; i < d->new.label_count; i++)
        numbers[i] = NO_LABEL;
    for (size_t i = 0; i < d->old.count; i++)
        if (d->matches[i] != GFXD_UNMATCHED && !d->old.lines[i].text.size)
            numbers[d->new.lines[d->matches[i]].label] = d->old.lines[i].label;
    for (size_t i = 0, unused = d->old.label_count; i < d->new.label_count; i++)
        if (numbers[i] == NO_LABEL)
            numbers[i] = unused++;
    for (line *l = d->new.lines; l < d->new.lines + d->new.count; l++)
        if (l->label != NO_LABEL)
            l->label = numbers[l->label];
    for (size_t i = 0; i < d->old.count; i++)
        if (d->matches[i] != GFXD_UNMATCHED && d->old.lines[i].label != d->new.lines[d->matches[i]].label)
            d->matches[i] = GFXD_UNMATCHED;
    return true;
}

static bool is_end(const differ *d, position at) {
    return at.old == d->old.count && at.new == d->new.count;
}

/* Moves past one line, and gives its sign. */
static char step(const differ *d, position *at) {
    const bool has_old = at->old < d->old.count;
    char sign = '+';
    if (has_old && d->matches[at->old] == GFXD_UNMATCHED)
        sign = '-';
    else if (has_old && d->matches[at->old] == at->new)
        sign = ' ';
    at->old += sign != '+';
    at->new += sign != '-';
    return sign;
}

/* An empty range is named by the line before it. */
static void write_range(gfxd_out *out, char sign, size_t start, size_t end) {
    gfxd_out_format(out, " %c%zu,%zu", sign, start + (end > start), end - start);
}

static void write_hunk(const differ *d, position at, position end) {
    gfxd_out_string(d->out, "@@");
    write_range(d->out, '-', at.old, end.old);
    write_range(d->out, '+', at.new, end.new);
    gfxd_out_string(d->out, " @@\n");
    while (at.old < end.old || at.new < end.new) {
        const char sign = step(d, &at);
        const line *l = sign == '+' ? &d->new.lines[at.new - 1] : &d->old.lines[at.old - 1];
        gfxd_out_char(d->out, sign);
        gfxd_out_write(d->out, l->text.data, l->text.size);
        if (l->label != NO_LABEL)
            gfxd_out_format(d->out, ".L%zu%s", l->label, l->text.size ? "" : ":");
        gfxd_out_char(d->out, '\n');
    }
}

static void write_hunks(const differ *d) {
    position at = {0, 0}, start = at, end = at;
    size_t same = 0; /* lines since the last that differs */
    bool is_open = false;
    while (!is_end(d, at)) {
        const position before = at;
        const bool differs = step(d, &at) != ' ';
        if (differs && !is_open) {
            const size_t lead = same < CONTEXT ? same : CONTEXT;
            start = (position){before.old - lead, before.new - lead};
            is_open = true;
        }
        same = differs ? 0 : same + 1;
        if (same <= CONTEXT)
            end = at;
        if (is_open && (same > 2 * CONTEXT || is_end(d, at))) {
            write_hunk(d, start, end);
            is_open = false;
        }
    }
}

bool gfxd_write_code_diff(const gfxd_text texts[GFXD_SIDES], gfxd_out *out, gfxd_error *err) {
    gfxd_arena arena = {0};
    differ d = {.out = out};
    if (parse(&d.old, texts[GFXD_OLD], &arena, err) && parse(&d.new, texts[GFXD_NEW], &arena, err))
        d.matches = gfxd_align((gfxd_sequence){d.old.hashes, d.old.count},
                               (gfxd_sequence){d.new.hashes, d.new.count}, &arena, err);
    const bool done = d.matches && unite_labels(&d, &arena, err);
    if (done)
        write_hunks(&d);
    gfxd_arena_free(&arena);
    return done;
}
