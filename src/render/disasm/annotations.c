#include "render/disasm/annotations.h"

#include "base/escape.h"
#include "render/words.h"

#include <inttypes.h>

enum { COUNT_WIDTH = 4 };

static const struct {
    const char *name;
    char letter;
} files[GFXD_REGISTER_FILES] = {
    [GFXD_VGPRS] = {"VGPR", 'v'},
    [GFXD_AGPRS] = {"AGPR", 'a'},
    [GFXD_SGPRS] = {"SGPR", 's'},
};

static void write_file_and_line(gfxd_out *out, gfxd_text file, uint64_t line) {
    gfxd_out_printable(out, file.size ? file : gfxd_text_of("?"));
    gfxd_out_char(out, ':');
    gfxd_out_decimal(out, line);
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

void gfxd_write_peaks(const gfxd_function_row *row, gfxd_out *out) {
    for (unsigned file = 0; row->peak && file < GFXD_REGISTER_FILES; file++) {
        const gfxd_peak_row *peak = &row->peak->of[file];
        if (!is_shown(&row->liveness, file))
            continue;
        gfxd_out_string(out, "  ; peak of ");
        gfxd_out_count(out, peak->count, files[file].name);
        if (peak->count) {
            gfxd_out_format(out, " at %" PRIx64, peak->address);
            if (peak->line != GFXD_UNKNOWN) {
                gfxd_out_string(out, ", ");
                write_file_and_line(out, peak->file, peak->line);
            }
            gfxd_out_string(out, "\n  ;   ");
            write_registers(out, peak->live, file);
        }
        gfxd_out_char(out, '\n');
    }
    if (row->liveness.has_unknown_bank)
        gfxd_out_string(out, "  ; more may be live: the bank of some VGPRs is not known\n");
    if (row->liveness.has_indexing)
        gfxd_out_string(out, "  ; more may be live: some registers are chosen by an index\n");
    if (row->liveness.is_incomplete)
        gfxd_out_string(
            out, "  ; more may be live: there is an unresolved jump, or a word that is no instruction\n");
}

void gfxd_write_pressure(const gfxd_function_row *row, size_t index, uint64_t address, gfxd_out *out) {
    for (unsigned file = 0; index < row->liveness.count && file < GFXD_REGISTER_FILES; file++) {
        const gfxd_peak *peak = &row->liveness.peaks[file];
        if (!is_shown(&row->liveness, file))
            continue;
        char column[COUNT_WIDTH + 2];
        memset(column, ' ', sizeof column);
        char *digit = column + COUNT_WIDTH;
        digit[0] = files[file].letter;
        digit[1] = peak->count && peak->address == address ? '*' : ' ';
        unsigned count = row->liveness.before[index].of[file];
        do
            *--digit = (char)('0' + count % 10);
        while (count /= 10);
        gfxd_out_write(out, column, sizeof column);
    }
}

void gfxd_write_source_line(const gfxd_function_row *row, uint64_t address, gfxd_source_row *shown,
                            gfxd_out *out) {
    const bool has_color = row->code->run->client->color;
    gfxd_source_row source = {0};
    gfxd_source_row_fill(&source, row, address);
    if (gfxd_is_same_line((gfxd_source_place){.file = source.file, .line = (uint32_t)source.line},
                          (gfxd_source_place){.file = shown->file, .line = (uint32_t)shown->line}))
        return;
    *shown = source;
    gfxd_out_string(out, has_color ? GFXD_DIM "  ; " : "  ; ");
    if (source.line)
        write_file_and_line(out, source.file, source.line);
    else
        gfxd_out_string(out, "no source line");
    gfxd_out_string(out, has_color ? GFXD_PLAIN "\n" : "\n");
    if (!source.text.data)
        return;
    gfxd_out_string(out, "  ; | ");
    gfxd_write_source_text(out, source.text, 4);
    gfxd_out_char(out, '\n');
}
