#include "listing/listing.h"

#include "base/escape.h"
#include "base/number.h"
#include "kernel/demangle.h"

#include <inttypes.h>

void gfxd_step_find_reference(const gfxd_function *f, gfxd_step *step) {
    step->reference = gfxd_reference_of(f, step->index);
    const gfxd_reference_kind kind = step->reference.kind;
    const bool is_local_call =
        kind == GFXD_REFERS_BY_CALL && ((f->insns[step->index].flags & GFXD_HAS_TARGET) ||
                                        step->reference.to.value != gfxd_address_of(f, 0));
    if ((kind == GFXD_REFERS_BY_JUMP || is_local_call) && !step->reference.to.symbol)
        step->target = gfxd_label_at(f, step->reference.to.value);
}

const char *gfxd_exit_remark(gfxd_exit exit) {
    static const char *const remarks[GFXD_EXIT_RUNS_OFF + 1] = {
        [GFXD_EXIT_LONG_JUMP] = "jumps to one of several labels",
        [GFXD_EXIT_LOCAL_CALL] = "calls one of several labels",
        [GFXD_EXIT_LOCAL_RETURN] = "returns from a local call",
        [GFXD_EXIT_INDIRECT] = "jumps to a place that is not known"};
    return remarks[exit];
}

const char *gfxd_edge_name(const gfxd_function *function, const gfxd_edge *edge) {
    return gfxd_exit_name(gfxd_edge_falls_through(edge) ? GFXD_EXIT_FALL_THROUGH
                                                        : function->blocks[edge->from].exit);
}

const char *gfxd_region_kind(const gfxd_region *region) {
    if (region->kernel)
        return "kernel";
    if (gfxd_is_data_symbol(region->symbol))
        return "data";
    return region->symbol->type == GFXD_STT_FUNC ? "function" : "code";
}

gfxd_text gfxd_label_name(const gfxd_label *label, gfxd_label_room *room) {
    if (label->symbol)
        return label->symbol->name;
    const char *end = gfxd_put_decimal(stpcpy(room->text, ".L"), label->number);
    return (gfxd_text){room->text, (size_t)(end - room->text)};
}

const char *gfxd_exit_name(gfxd_exit exit) {
    static const char *const names[] = {GFXD_EXITS(GFXD_AS_WORD)};
    return names[exit];
}

const char *gfxd_reference_verb(gfxd_reference_kind kind) {
    static const char *const verbs[] = {[GFXD_REFERS_BY_ADDRESS] = "= ",
                                        [GFXD_REFERS_BY_CALL] = "calls ",
                                        [GFXD_REFERS_BY_JUMP] = "jumps to ",
                                        [GFXD_REFERS_BY_RELOCATION] = "relocated against "};
    return verbs[kind];
}

void gfxd_write_referent(gfxd_out *out, const gfxd_function *function, gfxd_pointer to) {
    char buffer[GFXD_DEMANGLED_MAX];
    const gfxd_location location = gfxd_locate(function->relocs, function->region->symbol->section, to);
    const bool is_before = location.offset >> 63;
    gfxd_out_string(out, location.is_got_entry ? "GOT entry of " : "");
    gfxd_out_printable(out, gfxd_demangle(location.name, buffer));
    if (!location.name.size)
        gfxd_out_format(out, "0x%" PRIx64, to.value);
    else if (location.offset)
        gfxd_out_format(out, "%c0x%" PRIx64, is_before ? '-' : '+',
                        is_before ? 0 - location.offset : location.offset);
}

void gfxd_write_loop_mark(gfxd_out *out, const gfxd_function *function, uint32_t block) {
    const gfxd_loop *loop = &function->loops[function->blocks[block].loop];
    const gfxd_block *header = &function->blocks[loop->header];
    gfxd_label_room room;
    gfxd_out_string(out, loop->header == block ? "loop " : "in loop ");
    if (header->label)
        gfxd_out_printable(out, gfxd_label_name(header->label, &room));
    else
        gfxd_out_format(out, "at %" PRIx64, header->address);
    gfxd_out_string(out, ", depth ");
    gfxd_out_decimal(out, loop->depth);
    if (loop->is_irreducible && loop->header == block)
        gfxd_out_string(out, ", with other entries");
}
