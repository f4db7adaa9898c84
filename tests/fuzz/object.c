#include "object.h"

#include "analysis/occupancy.h"
#include "base/msgpack.h"
#include "kernel/argument.h"
#include "kernel/note.h"
#include "listing/function.h"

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

/* The steps cover the code without a gap, and meet every label. */
static void check_function(gfxd_function *f, gfxd_arena *arena, gfxd_error *err) {
    EXPECT(f->code.size == f->region->size && gfxd_function_analyse(f, arena, err));
    EXPECT(f->size_before_padding <= f->region->size);
    uint64_t offset = f->region->header_size;
    size_t labels = 0;
    gfxd_step step;
    for (gfxd_steps steps = gfxd_steps_start(f); gfxd_steps_next(&steps, &step);
         offset += step.line.is.size) {
        EXPECT(step.address == f->region->symbol->value + offset && step.line.is.size);
        labels += step.label != NULL;
    }
    EXPECT(offset == f->region->size && labels == f->label_count);
}

static void check_listing(gfxd_elf *elf, gfxd_error *err) {
    static gfxd_lines *lines;
    lines = lines ? lines : gfxd_lines_create(0);
    gfxd_places places;
    EXPECT(lines && gfxd_places_load(&places, elf, err));
    const gfxd_regions regions =
        gfxd_regions_find(elf, &places, (gfxd_region_options){.whole_functions = true}, err);
    const gfxd_links links = gfxd_links_load(elf, &places, err);
    for (size_t i = 0; i < regions.count; i++) {
        const gfxd_range range = gfxd_region_range(elf, &regions.items[i], 0);
        EXPECT(is_inside(range, elf->range));
        check_function(
            &(gfxd_function){&regions.items[i], &links, lines, gfxd_range_load(range, &elf->arena, err)},
            &elf->arena, err);
    }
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
    check_listing(&elf, &err);
    EXPECT(!lacks_memory(&err) && !elf.arena.has_failed);
    gfxd_elf_close(&elf);
    gfxd_source_release(source);
}
