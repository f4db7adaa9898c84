#include "render/cfg.h"

#include "base/escape.h"
#include "kernel/demangle.h"
#include "listing/listing.h"
#include "query/cfg.h"
#include "render/words.h"

#include <inttypes.h>

/* Graphviz refuses a longer piece of a quoted string than 16 KiB, and cannot lay out a much wider line. */
enum { WIDEST_LINE = 160 };

typedef struct {
    const gfxd_function *function;
    gfxd_out *out;
    gfxd_out text; /* goes into the open string */
    size_t column;
} drawing;

static bool write_quoted(void *context, const char *data, size_t size) {
    drawing *d = context;
    for (const char *c = data; c < data + size; c++) {
        const bool continues_character = (*c & 0xc0) == 0x80;
        if (*c == '\n' || (d->column >= WIDEST_LINE && !continues_character)) {
            gfxd_out_string(d->out, "\\l\" +\n    \"");
            d->column = 0;
        }
        if (*c == '\n')
            continue;
        if (*c == '"' || *c == '\\')
            gfxd_out_char(d->out, '\\');
        gfxd_out_char(d->out, *c);
        if (*c == '&')
            gfxd_out_string(d->out, "amp;");
        d->column++;
    }
    return true;
}

static void end_string(drawing *d) {
    gfxd_out_flush(&d->text);
    gfxd_out_string(d->out, "\\l\"");
    d->column = 0;
}

static void begin_block(drawing *d, uint32_t index) {
    const gfxd_block *block = &d->function->blocks[index];
    gfxd_label_room room;
    gfxd_out_format(d->out, "  b%" PRIu32 " [label=\"", index);
    if (block->label)
        gfxd_out_printable(&d->text, gfxd_label_name(block->label, &room));
    else
        gfxd_out_format(&d->text, "%" PRIx64, block->address);
    gfxd_out_char(&d->text, ':');
    if (block->loop != GFXD_NO_INDEX) {
        gfxd_out_string(&d->text, "  ; ");
        gfxd_write_loop_mark(&d->text, d->function, index);
    }
}

static void write_step(drawing *d, const gfxd_step *step) {
    const bool names_label = gfxd_step_names_label(step);
    gfxd_label_room room;
    gfxd_out_format(&d->text, "\n%" PRIx64 "  ", step->address);
    gfxd_out_write(&d->text, step->line.text,
                   names_label ? gfxd_line_before_target(step->line).size : step->line.is.length);
    if (step->reference.kind == GFXD_REFERS_TO_NOTHING)
        return;
    if (!names_label)
        gfxd_out_format(&d->text, "  ; %s", gfxd_reference_verb(step->reference.kind));
    if (step->target)
        gfxd_out_printable(&d->text, gfxd_label_name(step->target, &room));
    else
        gfxd_write_referent(&d->text, d->function, step->reference.to);
}

static void end_block(drawing *d, uint32_t index) {
    static const char *const fills[] = {"white", "#e8f1fb", "#cfe2f6", "#b4d1f0", "#9bc1ea"};
    static const char *const warnings[] = {[GFXD_EXIT_OUTSIDE] = "leads to no block of this function",
                                           [GFXD_EXIT_INDIRECT] = "indirect jump, not resolved",
                                           [GFXD_EXIT_RUNS_OFF] = "runs off the end of the function"};
    const gfxd_block *block = &d->function->blocks[index];
    const uint32_t depth = gfxd_block_depth(d->function, index);
    if (warnings[block->exit])
        gfxd_out_format(&d->text, "\n; %s", warnings[block->exit]);
    end_string(d);
    if (depth)
        gfxd_out_format(d->out, ", fillcolor=\"%s\"",
                        fills[depth < GFXD_COUNT(fills) ? depth : GFXD_COUNT(fills) - 1]);
    gfxd_out_string(d->out, warnings[block->exit] ? ", color=red" : "");
    gfxd_out_string(d->out, block->is_reached ? "];\n" : ", style=\"filled,dashed\"];\n");
    for (uint32_t i = block->first_edge; i < block->first_edge + block->edge_count; i++) {
        const gfxd_edge *edge = &d->function->edges[i];
        gfxd_out_format(d->out, "  b%" PRIu32 " -> b%" PRIu32 " [label=\"%s\"%s];\n", index, edge->to,
                        gfxd_edge_falls_through(edge)     ? ""
                        : block->exit == GFXD_EXIT_BRANCH ? "taken"
                                                          : gfxd_exit_name(block->exit),
                        edge->closes_loop ? ", color=blue, penwidth=2" : "");
    }
}

static void write_graph(gfxd_run *run, const void *row, gfxd_out *out) {
    (void)run;
    const gfxd_code_piece *piece = ((const gfxd_cfg_row *)row)->piece;
    const gfxd_function *f = piece->function;
    char buffer[GFXD_OUT_RESERVE_MAX], name[GFXD_DEMANGLED_MAX];
    drawing d = {f, out};
    d.text = gfxd_out_make(buffer, sizeof buffer, write_quoted, &d);
    gfxd_out_string(out, "digraph {\n  label=\"");
    gfxd_out_printable(&d.text, gfxd_demangle(piece->region->symbol->name, name));
    gfxd_out_char(&d.text, '\n');
    gfxd_write_place(&d.text, piece->code->image);
    end_string(&d);
    gfxd_out_string(out,
                    ";\n  labelloc=t; labeljust=l; fontname=monospace;\n"
                    "  node [shape=box, style=filled, fillcolor=white, fontname=monospace, fontsize=10];\n"
                    "  edge [fontname=monospace, fontsize=9];\n");
    gfxd_step step;
    for (gfxd_steps steps = gfxd_steps_start(f, piece->lines);
         f->block_count && gfxd_steps_next(&steps, &step);) {
        if (step.index == f->blocks[step.block].first)
            begin_block(&d, step.block);
        write_step(&d, &step);
        if (step.index == gfxd_last_of(&f->blocks[step.block]))
            end_block(&d, step.block);
    }
    gfxd_out_string(out, "}\n");
}

const gfxd_view gfxd_cfg_dot = {.row = write_graph, .is_for_people = true};
