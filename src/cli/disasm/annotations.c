#include "cli/disasm/annotations.h"

#include "base/escape.h"
#include "cli/disasm/disasm.h"

#include <inttypes.h>

enum { COUNT_WIDTH = 4 };

static const struct {
    const char *key, *name;
    char letter;
} files[GFXD_REGISTER_FILES] = {
    [GFXD_VGPRS] = {"vgprs", "VGPR", 'v'},
    [GFXD_AGPRS] = {"agprs", "AGPR", 'a'},
    [GFXD_SGPRS] = {"sgprs", "SGPR", 's'},
};

bool cli_disasm_study(const cli_code_piece *piece, cli_disasm_subject *s) {
    *s = (cli_disasm_subject){piece->code, piece->function, piece->lines};
    return !piece->code->run->options->shows_live || gfxd_liveness_find(&s->liveness, piece->function);
}

bool cli_disasm_place(const cli_disasm_subject *s, uint64_t address, gfxd_source_place *place) {
    return cli_source_lines_at(s->code->source_lines, s->function->region->symbol->section, address, place);
}

/* The compiler ascribes some code to no line, so a peak takes the nearest line before it in its block. */
static bool place_of_peak(const cli_disasm_subject *s, const gfxd_peak *peak, gfxd_source_place *place) {
    const gfxd_function *f = s->function;
    const gfxd_block *block = &f->blocks[gfxd_block_of(f, gfxd_insn_at(f, peak->address))];
    for (uint64_t back = 0; back <= peak->address - block->address; back += 4) {
        if (!cli_disasm_place(s, peak->address - back, place))
            return false;
        if (place->line)
            return true;
    }
    return false;
}

static void write_place(gfxd_out *out, gfxd_source_place place) {
    gfxd_out_printable(out, place.file.size ? place.file : gfxd_text_of("?"));
    gfxd_out_char(out, ':');
    gfxd_out_decimal(out, place.line);
}

/* As in "v0, v[4:7]". */
static void write_registers(gfxd_out *out, const gfxd_register_set *set, unsigned file) {
    const unsigned base = gfxd_first_register(file), count = gfxd_first_register(file + 1) - base;
    const char *separator = "";
    for (unsigned i = 0; i < count; i++) {
        if (!gfxd_set_has(set, base + i))
            continue;
        const unsigned first = i;
        while (i + 1 < count && gfxd_set_has(set, base + i + 1))
            i++;
        if (first == i)
            gfxd_out_format(out, "%s%c%u", separator, files[file].letter, i);
        else
            gfxd_out_format(out, "%s%c[%u:%u]", separator, files[file].letter, first, i);
        separator = ", ";
    }
}

static bool is_shown(const gfxd_liveness *liveness, unsigned file) {
    return file != GFXD_AGPRS || liveness->peaks[file].count;
}

void cli_disasm_write_peaks(const cli_disasm_subject *s, gfxd_out *out) {
    for (unsigned file = 0; s->liveness.count && file < GFXD_REGISTER_FILES; file++) {
        const gfxd_peak *peak = &s->liveness.peaks[file];
        gfxd_source_place place;
        if (!is_shown(&s->liveness, file))
            continue;
        gfxd_out_string(out, "  ; peak of ");
        cli_write_count(out, peak->count, files[file].name);
        if (peak->count) {
            gfxd_out_format(out, " at %" PRIx64, peak->address);
            if (place_of_peak(s, peak, &place)) {
                gfxd_out_string(out, ", ");
                write_place(out, place);
            }
            gfxd_out_string(out, "\n  ;   ");
            write_registers(out, &peak->live, file);
        }
        gfxd_out_char(out, '\n');
    }
    if (s->liveness.has_unknown_bank)
        gfxd_out_string(out, "  ; more may be live: the bank of some VGPRs is not known\n");
    if (s->liveness.is_incomplete)
        gfxd_out_string(
            out, "  ; more may be live: there is an unresolved jump, or a word that is no instruction\n");
}

void cli_disasm_write_pressure(const cli_disasm_subject *s, size_t index, uint64_t address, gfxd_out *out) {
    for (unsigned file = 0; index < s->liveness.count && file < GFXD_REGISTER_FILES; file++) {
        const gfxd_peak *peak = &s->liveness.peaks[file];
        if (!is_shown(&s->liveness, file))
            continue;
        char column[COUNT_WIDTH + 2];
        memset(column, ' ', sizeof column);
        char *digit = column + COUNT_WIDTH;
        digit[0] = files[file].letter;
        digit[1] = peak->count && peak->address == address ? '*' : ' ';
        unsigned count = s->liveness.before[index].of[file];
        do
            *--digit = (char)('0' + count % 10);
        while (count /= 10);
        gfxd_out_write(out, column, sizeof column);
    }
}

void cli_disasm_write_source(cli_disasm_subject *s, uint64_t address, gfxd_out *out) {
    const cli_run *run = s->code->run;
    gfxd_source_place place = {{"", 0}};
    if (!cli_disasm_place(s, address, &place) || !place.line)
        place = (gfxd_source_place){{"", 0}};
    if (cli_is_same_line(place, s->shown))
        return;
    s->shown = place;
    gfxd_out_string(out, run->console.color ? CLI_DIM "  ; " : "  ; ");
    if (place.line)
        write_place(out, place);
    else
        gfxd_out_string(out, "no source line");
    gfxd_out_string(out, run->console.color ? CLI_PLAIN "\n" : "\n");
    gfxd_text text;
    if (!place.line || !run->options->shows_source ||
        !cli_source_lines_text(s->code->source_lines, place, &text))
        return;
    gfxd_out_string(out, "  ; | ");
    cli_write_source_text(out, text, 4);
    gfxd_out_char(out, '\n');
}

typedef struct {
    const gfxd_register_set *set;
    unsigned file;
} register_list;

static void write_register_numbers(gfxd_out *out, const void *tree) {
    const register_list *list = tree;
    const unsigned base = gfxd_first_register(list->file);
    const char *separator = "";
    gfxd_out_char(out, '[');
    for (unsigned i = base; i < gfxd_first_register(list->file + 1); i++) {
        if (gfxd_set_has(list->set, i)) {
            gfxd_out_string(out, separator);
            gfxd_out_decimal(out, i - base);
            separator = ", ";
        }
    }
    gfxd_out_char(out, ']');
}

void cli_disasm_peaks_json(gfxd_out *out, const void *subject) {
    static const cli_column columns[] = {{"count"}, {"address"}, {"file"}, {"line"}, {"registers"}};
    const cli_disasm_subject *s = subject;
    gfxd_out_char(out, '{');
    for (unsigned file = 0; file < GFXD_REGISTER_FILES; file++) {
        const gfxd_peak *peak = &s->liveness.peaks[file];
        const register_list list = {&peak->live, file};
        gfxd_source_place place;
        const bool has_place = peak->count && place_of_peak(s, peak, &place);
        const cli_cell cells[GFXD_COUNT(columns)] = {
            cli_number(peak->count), cli_number(peak->count ? peak->address : GFXD_UNKNOWN),
            has_place && place.file.size ? cli_text(place.file) : cli_string(NULL),
            cli_number(has_place ? place.line : GFXD_UNKNOWN), cli_tree(write_register_numbers, &list)};
        gfxd_out_format(out, "\"%s\": ", files[file].key);
        cli_write_object(out, columns, GFXD_COUNT(columns), cells);
        gfxd_out_string(out, ", ");
    }
    gfxd_out_format(out, "\"complete\": %s}", gfxd_liveness_is_complete(&s->liveness) ? "true" : "false");
}
