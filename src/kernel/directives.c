#include "kernel/directives.h"

#include <stdio.h>

static void object_to(gfxd_directives *out, const char *what, const char *why) {
    if (!out->obstacle.text[0])
        (void)snprintf(out->obstacle.text, sizeof out->obstacle.text, "%s %s", what, why);
}

static void object_to_fault(void *context, const gfxd_fault *fault) {
    gfxd_directives *out = context;
    if (!out->obstacle.text[0])
        out->obstacle = gfxd_fault_describe(fault);
}

/* The assembler adds VCC and flat scratch to what it is told, and then rounds up to a block. */
static uint64_t next_free_sgpr(const gfxd_descriptor *descriptor, gfxd_directives *out) {
    enum { BLOCK = 8, FIXED_BY_ERRATUM = 96 };
    const gfxd_processor *processor = descriptor->processor;
    if (processor->family & GFXD_GFX10_UP)
        return 0;
    const bool is_early = processor->family & (GFXD_GFX6 | GFXD_GFX7);
    const bool has_erratum = strcmp(processor->name, "gfx802") == 0 || strcmp(processor->name, "gfx805") == 0;
    const uint64_t extra = is_early ? 4 : 6;
    const uint64_t most = is_early ? 104 - extra : 102;
    const uint64_t allocated = gfxd_descriptor_reservation(descriptor).sgprs;
    const uint64_t count = allocated - extra < most ? allocated - extra : most;
    if (count + extra + BLOCK <= allocated || (has_erratum && allocated != FIXED_BY_ERRATUM))
        object_to(out, "the number of SGPRs", "is not one that the assembler writes");
    return count;
}

static void check_limits(const gfxd_descriptor *d, unsigned wave_size, gfxd_directives *out) {
    enum { MOST_VGPR_BLOCKS = 63 };
    const gfxd_reservation r = gfxd_descriptor_reservation(d);
    const bool says_wave32 = gfxd_descriptor_value(d, "enable_wavefront_size32");
    if (says_wave32 != (wave_size == 32))
        object_to(out, "its wave size", "is not the one that the assembler is set to");
    if ((d->processor->family & GFXD_UNIFIED) && 4 * (gfxd_descriptor_value(d, "accum_offset") + 1) > r.vgprs)
        object_to(out, "accum_offset", "is past the VGPRs");
    const uint64_t shared = gfxd_descriptor_value(d, "shared_vgpr_count");
    if (shared && (says_wave32 || 2 * shared + gfxd_descriptor_value(d, "granulated_workitem_vgpr_count") >
                                      MOST_VGPR_BLOCKS))
        object_to(out, "shared_vgpr_count", "leaves no room, or is set in wave32");
    const uint64_t preloaded = gfxd_descriptor_value(d, "kernarg_preload_spec_length");
    if (preloaded &&
        4 * (preloaded + gfxd_descriptor_value(d, "kernarg_preload_spec_offset")) > r.kernarg_bytes)
        object_to(out, "the preloaded arguments", "end past the kernarg segment");
}

static gfxd_directive directive_for(const gfxd_descriptor *d, const gfxd_field *field, gfxd_directives *out) {
    gfxd_directive directive = {field->directive, gfxd_field_value(d, field)};
    if (field->kind == GFXD_FIELD_VGPRS)
        directive.value = gfxd_descriptor_reservation(d).vgprs;
    else if (field->kind == GFXD_FIELD_SGPRS || field->kind == GFXD_FIELD_UNUSED_SGPRS)
        directive.value = next_free_sgpr(d, out);
    else if (field->kind == GFXD_FIELD_ACCUM_OFFSET)
        directive.value = 4 * (directive.value + 1);
    else if (strcmp(field->name, "enable_private_segment") == 0 &&
             !(d->processor->family & GFXD_ARCHITECTED_SCRATCH))
        directive.name = "system_sgpr_private_segment_wavefront_offset";
    return directive;
}

void gfxd_descriptor_directives(const gfxd_descriptor *descriptor, unsigned wave_size, gfxd_directives *out) {
    out->count = 0;
    out->obstacle.text[0] = '\0';
    gfxd_descriptor_check(descriptor, NULL, object_to_fault, out);
    check_limits(descriptor, wave_size, out);
    for (const gfxd_field *field = NULL; (field = gfxd_descriptor_next_field(descriptor, field));) {
        if (field->directive)
            out->items[out->count++] = directive_for(descriptor, field, out);
        else if (field->kind != GFXD_FIELD_SIGNED && gfxd_field_value(descriptor, field))
            object_to(out, field->name, "is set, and has no directive");
    }
}
