#include "render/where.h"

#include "base/escape.h"
#include "kernel/demangle.h"
#include "query/where/location.h"
#include "render/words.h"
#include "run/source_lines.h"

#include <inttypes.h>

typedef struct {
    bool has_rows;
} page;

static void write_heading(const gfxd_run *run, const gfxd_where_location *l, gfxd_out *out) {
    char buffer[GFXD_DEMANGLED_MAX];
    gfxd_out_format(out, "0x%" PRIx64 " is ", l->given);
    if (l->given != l->address)
        gfxd_out_format(out, "0x%" PRIx64 " ", l->address);
    gfxd_out_string(out, "in ");
    gfxd_out_printable(out, gfxd_text_of(l->object->label));
    gfxd_out_string(out, ", ");
    gfxd_out_printable(out, gfxd_text_of(l->object->image));
    gfxd_out_format(out, "\n  %s ", l->is_padding ? "padding after" : l->region_kind);
    gfxd_write_colored(run, out, GFXD_BOLD, gfxd_demangle(l->symbol, buffer));
    gfxd_out_format(out, " + 0x%" PRIx64 "\n", l->offset);
}

static void write_instructions(const gfxd_run *run, const gfxd_where_location *l, gfxd_out *out) {
    for (size_t i = 0; i < l->instruction_count; i++) {
        const gfxd_where_instruction *instruction = &l->instructions[i];
        gfxd_out_format(out, "  %s %" PRIx64 "  ", i == l->hit ? "=>" : "  ", instruction->address);
        gfxd_write_colored(run, out, i == l->hit ? GFXD_YELLOW : NULL, instruction->text);
        if (instruction->branches)
            gfxd_out_format(out, "  ; to %" PRIx64, instruction->target);
        if (i == l->hit && instruction->address != l->address)
            gfxd_out_string(out, "  ; the address is inside this instruction");
        gfxd_out_char(out, '\n');
    }
}

static void write_source(gfxd_text text, gfxd_out *out) {
    if (!text.data)
        return;
    while (text.size && (text.data[0] == ' ' || text.data[0] == '\t'))
        text = (gfxd_text){text.data + 1, text.size - 1};
    gfxd_out_string(out, "       | ");
    gfxd_write_source_text(out, text, 1);
    gfxd_out_char(out, '\n');
}

static void write_frames(const gfxd_run *run, const gfxd_where_location *l, gfxd_out *out) {
    if (l->frame_count < 2 && (!l->frame_count || !l->frames[0].frame.place.file.size)) {
        gfxd_out_string(out, l->has_debug_information
                                 ? "  no source line is known for it\n"
                                 : "  no debug information; compile with -g for source lines\n");
        return;
    }
    for (size_t i = 0; i < l->frame_count; i++) {
        const gfxd_frame *frame = &l->frames[i].frame;
        char buffer[GFXD_DEMANGLED_MAX];
        gfxd_out_format(out, "  #%-2zu ", i);
        gfxd_out_printable(out, frame->function.size ? gfxd_demangle(frame->function, buffer)
                                                     : gfxd_text_of("(no name)"));
        gfxd_out_string(out, i + 1 < l->frame_count ? ", inlined\n       at " : "\n       at ");
        gfxd_write_colored(run, out, GFXD_CYAN,
                           frame->place.file.size ? frame->place.file : gfxd_text_of("an unknown file"));
        if (frame->place.line)
            gfxd_out_format(out, ":%" PRIu32, frame->place.line);
        if (frame->place.line && frame->place.column)
            gfxd_out_format(out, ":%" PRIu32, frame->place.column);
        gfxd_out_string(out, frame->place.line ? "\n" : ", in code that belongs to no one line\n");
        write_source(l->frames[i].source, out);
    }
}

static void write_several_fit(const gfxd_where_row *row, gfxd_out *out) {
    gfxd_out_char(out, '\n');
    if (row->asked_name.size) {
        gfxd_out_printable(out, row->asked_name);
        gfxd_out_char(out, '+');
    }
    gfxd_out_format(out, "0x%" PRIx64 " fits %zu places; -t, -k or a code object's URI chooses\n",
                    row->asked_number, row->answer_count);
}

static void write_row(gfxd_run *run, const void *answer, gfxd_out *out) {
    const gfxd_where_row *row = answer;
    page *p = run->view_state;
    gfxd_out_string(out, p->has_rows ? "\n" : "");
    p->has_rows = true;
    write_heading(run, &row->location, out);
    write_instructions(run, &row->location, out);
    write_frames(run, &row->location, out);
    if (row->answer_count > 1 && row->ordinal == row->answer_count)
        write_several_fit(row, out);
}

const gfxd_view gfxd_where_text = {
    .row = write_row, .state_size = sizeof(page), .is_for_people = true, .takes_rows_in_turn = true};
