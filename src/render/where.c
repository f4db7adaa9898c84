/* A location of `where`, for people and for programs. */
#include "base/escape.h"

#include "cli/origin.h"
#include "cli/where/where.h"
#include "kernel/demangle.h"

#include <inttypes.h>

enum {
    ADDRESS = CLI_ORIGIN_COUNT,
    OBJECT_ADDRESS,
    SECTION,
    KERNEL,
    DEMANGLED,
    KIND,
    OFFSET,
    INSTRUCTION,
    INSTRUCTION_ADDRESS,
    NEIGHBOURS,
    FRAMES,
    COLUMN_COUNT
};

static const cli_column columns[COLUMN_COUNT] = {
    CLI_ORIGIN_COLUMNS,
    [ADDRESS] = {"address"},
    [OBJECT_ADDRESS] = {"object_address"},
    [SECTION] = {"section"},
    [KERNEL] = {"kernel"},
    [DEMANGLED] = {"demangled"},
    [KIND] = {"kind"},
    [OFFSET] = {"offset"},
    [INSTRUCTION] = {"instruction"},
    [INSTRUCTION_ADDRESS] = {"instruction_address"},
    [NEIGHBOURS] = {"neighbours"},
    [FRAMES] = {"frames"},
};

const cli_layout where_layout = {"locations", columns, COLUMN_COUNT};

typedef struct {
    const cli_run *run;
    const where_location *location;
} subject;

static gfxd_text text_of(const where_instruction *instruction) {
    return (gfxd_text){instruction->text, instruction->length};
}

static cli_cell text_or_null(gfxd_text text) {
    return text.size ? cli_text(text) : cli_string(NULL);
}

static bool find_source(const subject *s, const gfxd_frame *frame, gfxd_text *text) {
    return s->run->options->shows_source && cli_source_lines_text(s->location->lines, frame->place, text);
}

static void write_neighbour_array(gfxd_out *out, const void *tree) {
    static const cli_column keys[] = {{"address"}, {"text"}};
    const where_location *l = tree;
    gfxd_out_char(out, '[');
    for (size_t i = 0; i < l->instruction_count; i++) {
        const cli_cell cells[] = {cli_number(l->instructions[i].address),
                                  cli_text(text_of(&l->instructions[i]))};
        gfxd_out_string(out, i ? ", " : "");
        cli_write_object(out, keys, GFXD_COUNT(keys), cells);
    }
    gfxd_out_char(out, ']');
}

static void write_frame_array(gfxd_out *out, const void *tree) {
    static const cli_column keys[] = {{"function"}, {"name"}, {"file"}, {"line"}, {"column"}, {"source"}};
    const subject *s = tree;
    gfxd_out_char(out, '[');
    for (size_t i = 0; i < s->location->frame_count; i++) {
        const gfxd_frame *frame = &s->location->frames[i];
        const bool has_place = frame->place.file.size;
        char buffer[GFXD_DEMANGLED_MAX];
        gfxd_text source;
        const cli_cell cells[] = {text_or_null(gfxd_demangle_as_llvm(frame->function, buffer)),
                                  text_or_null(frame->function),
                                  text_or_null(frame->place.file),
                                  cli_number(has_place ? frame->place.line : GFXD_UNKNOWN),
                                  cli_number(has_place ? frame->place.column : GFXD_UNKNOWN),
                                  find_source(s, frame, &source) ? cli_text(source) : cli_string(NULL)};
        gfxd_out_string(out, i ? ", " : "");
        cli_write_object(out, keys, GFXD_COUNT(keys) - !s->run->options->shows_source, cells);
    }
    gfxd_out_char(out, ']');
}

static void write_row(const cli_table *table, const subject *s, gfxd_out *out) {
    const where_location *l = s->location;
    const gfxd_symbol *symbol = l->region->symbol;
    char buffer[GFXD_DEMANGLED_MAX];
    cli_cell cells[COLUMN_COUNT] = {
        [ADDRESS] = cli_number(l->given),
        [OBJECT_ADDRESS] = cli_number(l->address),
        [SECTION] = cli_text(l->section),
        [KIND] = cli_string(where_is_padding(l) ? "padding" : gfxd_region_kind(l->region)),
        [INSTRUCTION] = cli_text(text_of(&l->instructions[l->hit])),
        [INSTRUCTION_ADDRESS] = cli_number(l->instructions[l->hit].address),
        [NEIGHBOURS] = cli_tree(write_neighbour_array, l),
        [FRAMES] = cli_tree(write_frame_array, s),
    };
    cli_origin_fill(s->run, l->image, cells);
    if (l->is_in_function) {
        cells[KERNEL] = cli_text(symbol->name);
        cells[DEMANGLED] = cli_text(gfxd_demangle(symbol->name, buffer));
        cells[OFFSET] = cli_number(l->address - symbol->value);
    }
    cli_table_row(table, out, cells);
}

static void write_heading(const subject *s, gfxd_out *out) {
    const where_location *l = s->location;
    char buffer[GFXD_DEMANGLED_MAX];
    gfxd_out_format(out, "0x%" PRIx64 " is ", l->given);
    if (l->given != l->address)
        gfxd_out_format(out, "0x%" PRIx64 " ", l->address);
    gfxd_out_string(out, "in ");
    cli_write_place(out, l->image);
    gfxd_out_format(out, "\n  %s ", where_is_padding(l) ? "padding after" : gfxd_region_kind(l->region));
    cli_write_colored(s->run, out, CLI_BOLD, gfxd_demangle(l->region->symbol->name, buffer));
    gfxd_out_format(out, " + 0x%" PRIx64 "\n", l->address - l->region->symbol->value);
}

static void write_instructions(const subject *s, gfxd_out *out) {
    const where_location *l = s->location;
    for (size_t i = 0; i < l->instruction_count; i++) {
        const where_instruction *instruction = &l->instructions[i];
        gfxd_out_format(out, "  %s %" PRIx64 "  ", i == l->hit ? "=>" : "  ", instruction->address);
        cli_write_colored(s->run, out, i == l->hit ? CLI_YELLOW : NULL, text_of(instruction));
        if (instruction->branches)
            gfxd_out_format(out, "  ; to %" PRIx64, instruction->target);
        if (i == l->hit && instruction->address != l->address)
            gfxd_out_string(out, "  ; the address is inside this instruction");
        gfxd_out_char(out, '\n');
    }
}

static void write_source(const subject *s, const gfxd_frame *frame, gfxd_out *out) {
    gfxd_text text;
    if (!find_source(s, frame, &text))
        return;
    while (text.size && (text.data[0] == ' ' || text.data[0] == '\t'))
        text = (gfxd_text){text.data + 1, text.size - 1};
    gfxd_out_string(out, "       | ");
    cli_write_source_text(out, text, 1);
    gfxd_out_char(out, '\n');
}

static void write_frames(const subject *s, gfxd_out *out) {
    const where_location *l = s->location;
    if (l->frame_count < 2 && (!l->frame_count || !l->frames[0].place.file.size)) {
        gfxd_out_string(out, l->lines ? "  no source line is known for it\n"
                                      : "  no debug information; compile with -g for source lines\n");
        return;
    }
    for (size_t i = 0; i < l->frame_count; i++) {
        const gfxd_frame *frame = &l->frames[i];
        char buffer[GFXD_DEMANGLED_MAX];
        gfxd_out_format(out, "  #%-2zu ", i);
        gfxd_out_printable(out, frame->function.size ? gfxd_demangle(frame->function, buffer)
                                                     : gfxd_text_of("(no name)"));
        gfxd_out_string(out, i + 1 < l->frame_count ? ", inlined\n       at " : "\n       at ");
        cli_write_colored(s->run, out, CLI_CYAN,
                          frame->place.file.size ? frame->place.file : gfxd_text_of("an unknown file"));
        if (frame->place.line)
            gfxd_out_format(out, ":%" PRIu32, frame->place.line);
        if (frame->place.line && frame->place.column)
            gfxd_out_format(out, ":%" PRIu32, frame->place.column);
        gfxd_out_string(out, frame->place.line ? "\n" : ", in code that belongs to no one line\n");
        write_source(s, frame, out);
    }
}

void where_write(const cli_table *table, const where_location *location, gfxd_out *out) {
    const subject s = {table->run, location};
    if (table->format != CLI_TEXT) {
        write_row(table, &s, out);
        return;
    }
    write_heading(&s, out);
    write_instructions(&s, out);
    write_frames(&s, out);
}
