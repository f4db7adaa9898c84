/* `disasm` for programs. JSON has a row for each function, with its instructions inside. CSV has a row for
 * each instruction, with its function's columns in front. */
#include "cli/disasm/annotations.h"
#include "cli/disasm/disasm.h"
#include "cli/origin.h"
#include "isa/registers.h"
#include "kernel/demangle.h"

enum { NAME = CLI_ORIGIN_COUNT, SHARED_COUNT };
enum {
    DEMANGLED = SHARED_COUNT,
    KIND,
    SECTION,
    START,
    CODE_BYTES,
    HEADER_BYTES,
    PADDING_BYTES,
    WAVE_SIZE,
    INSTRUCTIONS,
    PEAK,
    FUNCTION_COUNT
};
enum {
    ADDRESS = SHARED_COUNT,
    BYTES,
    TEXT,
    LABEL,
    USE,
    TO_NAME,
    TO_OFFSET,
    TO_ADDRESS,
    LOOP_DEPTH,
    SOURCE_FILE,
    SOURCE_LINE,
    SOURCE_COLUMN,
    SOURCE_TEXT,
    LIVE
};
enum { INSTRUCTION_COUNT = LIVE + GFXD_REGISTER_FILES };
/* These follow whichever of the above are shown. */
enum { MNEMONIC, CLASS, READS, WRITES, MEANING_COUNT };

#define SHARED_COLUMNS CLI_ORIGIN_COLUMNS, [NAME] = {"name"}

static const cli_column function_columns[FUNCTION_COUNT] = {
    SHARED_COLUMNS,
    [DEMANGLED] = {"demangled"},
    [KIND] = {"kind"},
    [SECTION] = {"section"},
    [START] = {"address"},
    [CODE_BYTES] = {"code_bytes"},
    [HEADER_BYTES] = {"header_bytes"},
    [PADDING_BYTES] = {"padding_bytes"},
    [WAVE_SIZE] = {"wave_size"},
    [INSTRUCTIONS] = {"instructions"},
    [PEAK] = {"peak"},
};

static const cli_column instruction_columns[INSTRUCTION_COUNT] = {
    SHARED_COLUMNS,
    [ADDRESS] = {"address"},
    [BYTES] = {"bytes"},
    [TEXT] = {"text"},
    [LABEL] = {"label"},
    [USE] = {"use", .group = "reference"},
    [TO_NAME] = {"name", .group = "reference"},
    [TO_OFFSET] = {"offset", .group = "reference"},
    [TO_ADDRESS] = {"address", .group = "reference"},
    [LOOP_DEPTH] = {"loop_depth"},
    [SOURCE_FILE] = {"file", .group = "source"},
    [SOURCE_LINE] = {"line", .group = "source"},
    [SOURCE_COLUMN] = {"column", .group = "source"},
    [SOURCE_TEXT] = {"text", .group = "source"},
    [LIVE + GFXD_VGPRS] = {"vgprs", .group = "live"},
    [LIVE + GFXD_AGPRS] = {"agprs", .group = "live"},
    [LIVE + GFXD_SGPRS] = {"sgprs", .group = "live"},
};

static const cli_column meaning_columns[MEANING_COUNT] = {{"mnemonic"}, {"class"}, {"reads"}, {"writes"}};
_Static_assert(INSTRUCTION_COUNT + MEANING_COUNT <= (int)CLI_DISASM_MOST_COLUMNS, "the columns must fit");

typedef struct {
    const cli_table *table;
    const cli_disasm_columns *columns;
    cli_disasm_subject studied;
    cli_cell shared[SHARED_COUNT];
} subject;

static void describe_reference(const gfxd_function *f, const gfxd_step *step, gfxd_label_room *room,
                               cli_cell *cells) {
    static const char *const uses[] = {[GFXD_REFERS_BY_ADDRESS] = "address",
                                       [GFXD_REFERS_BY_CALL] = "call",
                                       [GFXD_REFERS_BY_JUMP] = "jump",
                                       [GFXD_REFERS_BY_RELOCATION] = "relocation"};
    const gfxd_location location =
        step->target ? (gfxd_location){gfxd_label_name(step->target, room), 0, step->target->address}
                     : gfxd_locate(f->relocs, f->region->symbol->section, step->reference.to);
    cells[USE] = cli_string(location.is_got_entry ? "got-entry" : uses[step->reference.kind]);
    cells[TO_ADDRESS] = cli_number(location.address);
    if (location.name.size) {
        cells[TO_NAME] = cli_text(location.name);
        cells[TO_OFFSET] = (cli_cell){.kind = CLI_CELL_SIGNED, .number = location.offset};
    }
}

/* The last columns come only with the options that fill them. */
static size_t instruction_column_count(const cli_options *options) {
    if (options->shows_live)
        return INSTRUCTION_COUNT;
    return options->shows_lines || options->shows_source ? LIVE : SOURCE_FILE;
}

static void describe_source(const cli_disasm_subject *s, uint64_t address, cli_cell *cells) {
    gfxd_source_place place;
    gfxd_text text;
    if (!s->code->source_lines || !cli_disasm_place(s, address, &place) || !place.line)
        return;
    cells[SOURCE_FILE] = place.file.size ? cli_text(place.file) : cli_string(NULL);
    cells[SOURCE_LINE] = cli_number(place.line);
    cells[SOURCE_COLUMN] = cli_number(place.column ? place.column : GFXD_UNKNOWN);
    if (s->code->run->options->shows_source && cli_source_lines_text(s->code->source_lines, place, &text))
        cells[SOURCE_TEXT] = cli_text(text);
}

static void write_register_names(gfxd_out *out, const void *tree) {
    const gfxd_register_list *list = tree;
    gfxd_out_char(out, '[');
    for (size_t i = 0; i < list->count; i++) {
        char *at = stpcpy(gfxd_out_reserve(out, GFXD_MAX_REGISTER_NAME + sizeof ", \"\""), i ? ", \"" : "\"");
        out->pos = stpcpy(gfxd_put_register_name(at, list->items[i]), "\"");
    }
    gfxd_out_char(out, ']');
}

/* `cells` are the MEANING_COUNT last ones, and `lists` has to outlive them. */
static void describe_meaning(const gfxd_encoding *decoded, gfxd_register_list lists[2], cli_cell *cells) {
    if (decoded->as.is_data)
        return;
    gfxd_instruction instruction;
    gfxd_expand(decoded, &instruction);
    cells[MNEMONIC] = cli_text(gfxd_mnemonic(&instruction));
    cells[CLASS] = cli_string(gfxd_class_word(gfxd_class_of(&instruction)));
    for (unsigned i = 0; i < 2; i++) {
        const unsigned role = i ? GFXD_ROLE_WRITE : GFXD_ROLE_READ;
        gfxd_list_registers(&instruction, role, &lists[i]);
        if (gfxd_knows_registers(decoded, role))
            cells[READS + i] = cli_tree(write_register_names, &lists[i]);
    }
}

static void write_step(const subject *s, const gfxd_step *step, gfxd_out *out) {
    const gfxd_function *f = s->studied.function;
    gfxd_reader bytes = gfxd_insn_bytes(f, step->index);
    const size_t meaning = s->columns->count - MEANING_COUNT;
    gfxd_register_list lists[2];
    gfxd_label_room label, target;
    cli_cell cells[INSTRUCTION_COUNT + MEANING_COUNT] = {
        [ADDRESS] = cli_number(step->address),
        [BYTES] = cli_hex(gfxd_read_text(&bytes, bytes.size)),
        [TEXT] = cli_text((gfxd_text){step->line.text, step->line.is.length}),
        [LOOP_DEPTH] = cli_number(f->block_count ? gfxd_block_depth(f, step->block) : 0),
    };
    memcpy(cells, s->shared, sizeof s->shared);
    if (step->label)
        cells[LABEL] = cli_text(gfxd_label_name(step->label, &label));
    else if (step->symbols.count &&
             step->symbols.items[step->symbols.count - 1].value != f->region->symbol->value)
        cells[LABEL] = cli_text(step->symbols.items[step->symbols.count - 1].name);
    if (step->reference.kind != GFXD_REFERS_TO_NOTHING)
        describe_reference(f, step, &target, cells);
    describe_source(&s->studied, step->address, cells);
    for (unsigned file = 0; step->index < s->studied.liveness.count && file < GFXD_REGISTER_FILES; file++)
        cells[LIVE + file] = cli_number(s->studied.liveness.before[step->index].of[file]);
    describe_meaning(f->insns[step->index].is, lists, cells + meaning);
    if (s->table->format == CLI_CSV) {
        cli_table_row(s->table, out, cells);
        return;
    }
    gfxd_out_string(out, step->index ? ",\n  " : "\n  ");
    cli_write_object(out, s->columns->items + SHARED_COUNT, s->columns->count - SHARED_COUNT,
                     cells + SHARED_COUNT);
}

static void write_steps(const subject *s, gfxd_out *out) {
    gfxd_step step;
    for (gfxd_steps steps = gfxd_steps_start(s->studied.function, s->studied.lines);
         gfxd_steps_next(&steps, &step);)
        write_step(s, &step, out);
}

static void write_step_array(gfxd_out *out, const void *tree) {
    gfxd_out_char(out, '[');
    write_steps(tree, out);
    gfxd_out_char(out, ']');
}

static void write_function(const cli_code_piece *piece, gfxd_out *out) {
    const gfxd_region *region = piece->region;
    const cli_disasm_rows *rows = piece->code->context;
    subject s = {&rows->table, &rows->columns, .shared[NAME] = cli_text(region->symbol->name)};
    cli_origin_fill(piece->code->run, piece->code->image, s.shared);
    if (!cli_disasm_study(piece, &s.studied))
        return;
    if (s.table->format == CLI_CSV) {
        write_steps(&s, out);
        return;
    }
    char buffer[GFXD_DEMANGLED_MAX];
    cli_cell cells[FUNCTION_COUNT] = {
        [DEMANGLED] = cli_text(gfxd_demangle(region->symbol->name, buffer)),
        [KIND] = cli_string(gfxd_region_kind(region)),
        [SECTION] = cli_text(piece->code->elf.sections[region->symbol->section].name),
        [START] = cli_number(region->symbol->value + region->header_size),
        [CODE_BYTES] = cli_number(piece->function->size_before_padding - region->header_size),
        [HEADER_BYTES] = cli_number(region->header_size),
        [PADDING_BYTES] = cli_number(region->size - piece->function->size_before_padding),
        [WAVE_SIZE] = cli_number(gfxd_isa_wave_size(region->isa)),
        [INSTRUCTIONS] = cli_tree(write_step_array, &s),
        [PEAK] = s.studied.liveness.count ? cli_tree(cli_disasm_peaks_json, &s.studied) : cli_string(NULL),
    };
    memcpy(cells, s.shared, sizeof s.shared);
    cli_table_row(s.table, out, cells);
}

void cli_disasm_as_rows(cli_code_view *view, cli_disasm_rows *rows, cli_run *run) {
    cli_disasm_columns *columns = &rows->columns;
    const size_t shown = instruction_column_count(run->options);
    memcpy(columns->items, instruction_columns, shown * sizeof *instruction_columns);
    memcpy(columns->items + shown, meaning_columns, sizeof meaning_columns);
    columns->count = shown + MEANING_COUNT;
    const cli_layout functions = {"functions", function_columns,
                                  run->options->shows_live ? FUNCTION_COUNT : PEAK};
    const cli_layout instructions = {"instructions", columns->items, columns->count};
    cli_table_init(&rows->table, run, run->options->format == CLI_JSON ? functions : instructions);
    view->context = rows;
    view->list = write_function;
}
