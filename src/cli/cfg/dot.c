/* `cfg` for Graphviz: a graph for each function. */
#include "base/escape.h"
#include "cli/cfg/cfg.h"
#include "cli/origin.h"
#include "kernel/demangle.h"

#include <inttypes.h>

/* Graphviz refuses a longer piece of a quoted string than 16 KiB, and cannot lay out a much wider line. */
enum { WIDEST_LINE = 160 };

typedef struct {
    const gfxd_flow *flow;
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
    const gfxd_block *block = &d->flow->blocks[index];
    cli_label_room room;
    gfxd_out_format(d->out, "  b%" PRIu32 " [label=\"", index);
    if (block->label)
        gfxd_out_printable(&d->text, cli_label_name(block->label, &room));
    else
        gfxd_out_format(&d->text, "%" PRIx64, block->address);
    gfxd_out_char(&d->text, ':');
    if (block->loop != GFXD_NO_INDEX) {
        gfxd_out_string(&d->text, "  ; ");
        cli_write_loop_mark(&d->text, d->flow, index);
    }
}

static void write_step(drawing *d, const gfxd_step *step) {
    const bool names_label = step->target && (step->line.is.flags & GFXD_LINE_BRANCHES);
    cli_label_room room;
    gfxd_out_format(&d->text, "\n%" PRIx64 "  ", step->address);
    gfxd_out_write(&d->text, step->line.text,
                   names_label ? gfxd_line_before_target(step->line).size : step->line.is.length);
    if (step->reference.kind == GFXD_REFERS_TO_NOTHING)
        return;
    if (!names_label)
        gfxd_out_format(&d->text, "  ; %s", cli_reference_verb(step->reference.kind));
    if (step->target)
        gfxd_out_printable(&d->text, cli_label_name(step->target, &room));
    else
        cli_write_referent(&d->text, d->flow->function, step->reference.to);
}

static void end_block(drawing *d, uint32_t index) {
    static const char *const fills[] = {"white", "#e8f1fb", "#cfe2f6", "#b4d1f0", "#9bc1ea"};
    static const char *const warnings[] = {[GFXD_EXIT_OUTSIDE] = "leads to no block of this function",
                                           [GFXD_EXIT_INDIRECT] = "indirect jump, not resolved",
                                           [GFXD_EXIT_RUNS_OFF] = "runs off the end of the function"};
    const gfxd_block *block = &d->flow->blocks[index];
    const uint32_t depth = gfxd_block_depth(d->flow, index);
    if (warnings[block->exit])
        gfxd_out_format(&d->text, "\n; %s", warnings[block->exit]);
    end_string(d);
    if (depth)
        gfxd_out_format(d->out, ", fillcolor=\"%s\"",
                        fills[depth < GFXD_COUNT(fills) ? depth : GFXD_COUNT(fills) - 1]);
    gfxd_out_string(d->out, warnings[block->exit] ? ", color=red" : "");
    gfxd_out_string(d->out, block->is_reached ? "];\n" : ", style=\"filled,dashed\"];\n");
    for (unsigned k = 0; k < GFXD_EDGE_COUNT; k++) {
        if (block->to[k] == GFXD_NO_INDEX)
            continue;
        gfxd_out_format(d->out, "  b%" PRIu32 " -> b%" PRIu32 " [label=\"%s\"%s];\n", index, block->to[k],
                        k == GFXD_EDGE_NEXT               ? ""
                        : block->exit == GFXD_EXIT_BRANCH ? "taken"
                                                          : cli_exit_name(block->exit),
                        gfxd_edge_repeats(d->flow, index, block->to[k]) ? ", color=blue, penwidth=2" : "");
    }
}

void cli_cfg_write_dot(const cli_code_piece *piece, gfxd_out *out) {
    gfxd_function function;
    gfxd_flow flow;
    if (!cli_disasm_analyse(piece, &function) ||
        !gfxd_flow_build(&flow, &function, piece->scratch, piece->err))
        return;
    char buffer[GFXD_OUT_RESERVE_MAX], name[GFXD_DEMANGLED_MAX];
    drawing d = {&flow, out};
    d.text = gfxd_out_make(buffer, sizeof buffer, write_quoted, &d);
    gfxd_out_string(out, "digraph {\n  label=\"");
    gfxd_out_printable(&d.text, gfxd_demangle(piece->region->symbol->name, name));
    gfxd_out_char(&d.text, '\n');
    cli_write_place(&d.text, piece->code->image);
    end_string(&d);
    gfxd_out_string(out,
                    ";\n  labelloc=t; labeljust=l; fontname=monospace;\n"
                    "  node [shape=box, style=filled, fillcolor=white, fontname=monospace, fontsize=10];\n"
                    "  edge [fontname=monospace, fontsize=9];\n");
    gfxd_step step;
    for (gfxd_flow_steps steps = gfxd_flow_steps_start(&flow); gfxd_flow_steps_next(&steps, &step);) {
        if (step.address == flow.blocks[steps.block].address)
            begin_block(&d, steps.block);
        write_step(&d, &step);
        if (step.address + step.line.is.size >= flow.blocks[steps.block].end)
            end_block(&d, steps.block);
    }
    gfxd_out_string(out, "}\n");
}
