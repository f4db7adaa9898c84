#include "object.h"

#include "analysis/occupancy.h"
#include "base/msgpack.h"
#include "kernel/argument.h"
#include "kernel/note.h"
#include "program/call_graph.h"

static bool is_inside(gfxd_range part, gfxd_range whole) {
    return part.offset >= whole.offset && gfxd_range_holds(whole, part.offset - whole.offset, part.size);
}

static void check_tables(gfxd_elf *elf, gfxd_error *err) {
    for (size_t i = 0; i < elf->section_count; i++) {
        EXPECT(has_terminator(elf->sections[i].name));
        EXPECT(is_inside(gfxd_elf_section_range(elf, &elf->sections[i]), elf->range));
    }
    const gfxd_symbols symbols = gfxd_elf_symbols(elf, err);
    EXPECT(symbols.count <= elf->range.size);
    for (const gfxd_symbol *s = symbols.items; symbols.count && s < symbols.items + symbols.count; s++) {
        EXPECT(has_terminator(s->name) && (!s->section || s->section < elf->section_count));
        EXPECT(!s->section || is_inside(gfxd_elf_symbol_range(elf, s, s->size), elf->range));
    }
}

static void check_notes(gfxd_elf *elf, const uint8_t *file, gfxd_error *err) {
    const gfxd_notes notes = gfxd_elf_notes(elf, err);
    for (size_t i = 0; i < notes.count; i++) {
        const gfxd_note *note = &notes.items[i];
        EXPECT(gfxd_range_holds(elf->range, note->offset, note->data.size));
        EXPECT(!memcmp(file + note->offset, note->data.data, note->data.size));
        gfxd_error damage = {0};
        const gfxd_text value = gfxd_note_value(note, &elf->arena, &damage);
        EXPECT(!value.size ||
               (!gfxd_failed(&damage) && gfxd_msgpack_check(gfxd_text_reader(value, 0, &damage))));
    }
}

static void check_kernel(const gfxd_elf *elf, const gfxd_kernel *kernel, const uint8_t *file) {
    EXPECT(has_terminator(kernel->name));
    if (kernel->descriptor) {
        const size_t size = kernel->descriptor->size;
        const gfxd_range range = gfxd_elf_symbol_range(elf, kernel->descriptor_symbol, size);
        EXPECT(range.size == size && !memcmp(file + range.offset, kernel->descriptor->bytes, size));
    }
    gfxd_error damage = {0};
    gfxd_argument argument;
    size_t count = 0;
    for (gfxd_arguments all = gfxd_arguments_of(kernel, &damage); gfxd_arguments_next(&all, &argument);)
        EXPECT(++count <= kernel->args.size);
    const gfxd_occupancy occupancy = gfxd_occupancy_of(kernel, (gfxd_launch){0});
    EXPECT(occupancy.quarters == GFXD_UNKNOWN || occupancy.quarters <= 20 * GFXD_QUARTERS);
    EXPECT(occupancy.compiler_waves == GFXD_UNKNOWN || occupancy.compiler_waves <= 20);
}

/* The instructions and the blocks cover the code without a gap, and every edge is known at both its ends. */
static void check_function(const gfxd_function *f) {
    uint64_t offset = f->region->header_size;
    for (uint32_t i = 0; i < f->count_with_padding; offset += f->insns[i++].size)
        EXPECT(f->insns[i].offset == offset && f->insns[i].size && f->insns[i].size == f->insns[i].is->size);
    EXPECT(offset == f->region->size && f->size_before_padding <= offset);
    uint32_t next = 0, labels = 0, edges_in = 0;
    for (uint32_t i = 0; i < f->block_count; i++) {
        const gfxd_block *block = &f->blocks[i];
        EXPECT(block->first == next && block->count && f->postorder[block->rank] == i);
        EXPECT(block->loop == GFXD_NO_INDEX || block->loop < f->loop_count);
        for (uint32_t k = 0; k < block->edge_count; k++)
            EXPECT(f->edges[block->first_edge + k].from == i);
        for (uint32_t k = 0; k < block->in_count; k++)
            EXPECT(f->edges[f->edges_in[block->first_in + k]].to == i);
        next += block->count;
        labels += block->label != NULL;
        edges_in += block->in_count;
    }
    EXPECT(gfxd_is_data_symbol(f->region->symbol) || (next == f->count && labels == f->label_count));
    EXPECT(edges_in == f->edge_count);
    for (uint32_t i = 0; i < f->loop_count; i++)
        EXPECT(f->blocks[f->loops[i].header].loop != GFXD_NO_INDEX);
}

static void check_program(gfxd_elf *elf, gfxd_error *err) {
    gfxd_program program;
    gfxd_program_open(&program, elf, (gfxd_program_options){0}, err);
    gfxd_call_graph graph = {&program, gfxd_decoder_create(0, err)};
    EXPECT(graph.decoder);
    for (size_t i = 0; i < program.regions.count; i++) {
        const gfxd_region *region = &program.regions.items[i];
        EXPECT(is_inside(gfxd_region_range(elf, region, 0), elf->range));
        EXPECT(gfxd_region_around(&program, region->symbol->section,
                                  region->symbol->value + region->size - 1) == region);
        gfxd_function f;
        EXPECT(gfxd_function_open(&f, &program, region, GFXD_LOOPS, graph.decoder, err));
        check_function(&f);
        gfxd_function_close(&f);
        const gfxd_reach reach = gfxd_call_graph_reach(&graph, region, err);
        EXPECT(reach.count && reach.count <= program.regions.count && reach.regions[0] == i);
    }
    gfxd_decoder_destroy(graph.decoder);
    gfxd_arena_free(&graph.arena);
}

/* From a file, so that each table has an allocation of its own, past whose end a sanitizer sees a read. */
void check_object(const uint8_t *data, size_t size) {
    gfxd_error err = {0};
    gfxd_source *source = gfxd_source_from_fd(file_with(data, size), &err);
    EXPECT(source);
    gfxd_elf elf;
    const bool is_whole = gfxd_elf_open(&elf, gfxd_source_range(source), &err);
    EXPECT(is_whole == !gfxd_failed(&err) && !(is_whole && elf.cut));
    gfxd_elf_infer_sections(&elf, &err);
    check_tables(&elf, &err);
    check_notes(&elf, data, &err);
    const gfxd_kernel_list kernels = gfxd_kernels_load(&elf, GFXD_FROM_ALL, &err);
    for (size_t i = 0; i < kernels.count; i++)
        check_kernel(&elf, &kernels.items[i], data);
    check_program(&elf, &err);
    EXPECT(!lacks_memory(&err) && !elf.arena.has_failed);
    gfxd_elf_close(&elf);
    gfxd_source_release(source);
}
