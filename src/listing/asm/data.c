#include "listing/asm/data.h"

#include "base/escape.h"
#include "base/text.h"
#include "kernel/directives.h"
#include "listing/asm/names.h"
#include "listing/asm/symbols.h"
#include "listing/asm/targets.h"

#include <inttypes.h>
#include <stdlib.h>

enum { ROW = 16, DESCRIPTOR_ALIGNMENT_LOG = 6 };

void gfxd_asm_write_bytes(gfxd_out *out, gfxd_reader bytes) {
    while (gfxd_reader_left(&bytes)) {
        size_t zeros = 0;
        for (uint64_t word = 0; gfxd_peek_le(&bytes, bytes.pos + zeros, 4, &word) && !word;)
            zeros += 4;
        if (zeros >= ROW) {
            gfxd_out_format(out, "\t.zero %zu\n", zeros);
            gfxd_read_bytes(&bytes, zeros);
            continue;
        }
        const size_t width = gfxd_reader_left(&bytes) < 4 ? 1 : 4;
        gfxd_out_string(out, width == 4 ? "\t.long " : "\t.byte ");
        for (size_t done = 0; done < ROW && gfxd_reader_left(&bytes) >= width; done += width) {
            gfxd_out_string(out, done ? ", 0x" : "0x");
            gfxd_out_hex(out, gfxd_read_le(&bytes, width), 2 * (unsigned)width);
        }
        gfxd_out_char(out, '\n');
    }
}

static int compare_with_kernel(const void *key, const void *item) {
    return gfxd_compare_symbols(key, (*(const gfxd_kernel *const *)item)->descriptor_symbol);
}

static int compare_kernels(const void *left, const void *right) {
    return compare_with_kernel((*(const gfxd_kernel *const *)left)->descriptor_symbol, right);
}

bool gfxd_asm_find_descriptors(gfxd_asm *source) {
    const gfxd_kernel_list all = gfxd_kernels_load(source->elf, GFXD_FROM_DESCRIPTORS, source->err);
    source->kernels = (const gfxd_kernel **)gfxd_arena_alloc(&source->elf->arena, all.count,
                                                             sizeof *source->kernels, source->err);
    if (!source->kernels)
        return false;
    for (size_t i = 0; i < all.count; i++)
        if (all.items[i].descriptor && all.items[i].descriptor->processor)
            source->kernels[source->kernel_count++] = &all.items[i];
    qsort((void *)source->kernels, source->kernel_count, sizeof *source->kernels, compare_kernels);
    return true;
}

static const gfxd_kernel *kernel_described_at(const gfxd_asm *source, uint32_t section, uint64_t address) {
    const gfxd_symbol key = {.value = address - gfxd_elf_value_base(source->elf, section),
                             .section = section};
    const gfxd_kernel *const *found =
        (const gfxd_kernel *const *)bsearch(&key, (const void *)source->kernels, source->kernel_count,
                                            sizeof *source->kernels, compare_with_kernel);
    return found ? *found : NULL;
}

/* A block gives its descriptor the name, the binding and the address of a function in the source. */
static const char *naming_obstacle(const gfxd_asm *source, const gfxd_kernel *kernel) {
    const gfxd_symbol *function = kernel->function, *descriptor = kernel->descriptor_symbol;
    if (!function || kernel->is_recovered)
        return "no symbol of its own names the kernel's code";
    if (!gfxd_asm_can_name_kernel(source, function) || !gfxd_asm_can_name_kernel(source, descriptor))
        return "a block cannot have the kernel's name";
    if (function->binding != descriptor->binding || descriptor->size != GFXD_DESCRIPTOR_SIZE)
        return "its symbol is not as the assembler would make it";
    const uint64_t entry = descriptor->value + gfxd_descriptor_reservation(kernel->descriptor).entry_offset;
    return source->elf->header.type == GFXD_ET_REL || entry == function->value
               ? NULL
               : "its entry is not at the kernel's symbol";
}

static void write_directives(const gfxd_asm *source, const gfxd_directives *directives, const char *indent) {
    for (size_t i = 0; i < directives->count; i++)
        gfxd_out_format(source->out, "%s.amdhsa_%s %" PRIu64 "\n", indent, directives->items[i].name,
                        directives->items[i].value);
}

gfxd_asm_target gfxd_asm_entry_of(const gfxd_asm *source, const gfxd_kernel *kernel) {
    if (source->elf->header.type == GFXD_ET_REL)
        return (gfxd_asm_target){false};
    const gfxd_symbol *descriptor = kernel->descriptor_symbol;
    const gfxd_pointer entry = {.value = descriptor->value +
                                         gfxd_descriptor_reservation(kernel->descriptor).entry_offset};
    return gfxd_asm_target_of(source, descriptor->section, entry);
}

static void write_entry_relocation(gfxd_asm *source, const gfxd_kernel *kernel) {
    const gfxd_asm_target entry = gfxd_asm_entry_of(source, kernel);
    if (entry.is_settled && !entry.is_got_entry) {
        gfxd_asm_begin_relocation(source, ".", GFXD_ENTRY_OFFSET_AT, GFXD_R_REL64);
        gfxd_asm_write_target(source, entry, GFXD_ENTRY_OFFSET_AT);
        gfxd_out_char(source->out, '\n');
    } else if (source->elf->header.type != GFXD_ET_REL) {
        gfxd_asm_note_unrelocated(source, "the entry point is in no section");
    }
}

/* Returns whether it wrote the descriptor's symbol and bytes; if not, it has written what goes before them.
 */
static bool write_descriptor(gfxd_asm *source, const gfxd_kernel *kernel, uint64_t room) {
    gfxd_directives directives;
    gfxd_descriptor_directives(kernel->descriptor, gfxd_isa_wave_size(source->isa), &directives);
    const char *obstacle =
        directives.obstacle.text[0] ? directives.obstacle.text : naming_obstacle(source, kernel);
    if (!obstacle && room < GFXD_DESCRIPTOR_SIZE)
        obstacle = "a symbol lies inside it";
    source->descriptors.all++;
    if (obstacle) {
        source->descriptors.raw++;
        gfxd_out_format(source->out, "\t; Directives cannot express this descriptor: %s.\n", obstacle);
        write_directives(source, &directives, "\t;\t");
        write_entry_relocation(source, kernel);
        return false;
    }
    gfxd_out_string(source->out, "\t.amdhsa_kernel ");
    gfxd_asm_write_name(source, kernel->function);
    gfxd_out_char(source->out, '\n');
    write_directives(source, &directives, "\t\t");
    gfxd_out_string(source->out, "\t.end_amdhsa_kernel\n");
    return true;
}

/* Symbols that share an address, and the `size` bytes from there to the next. `bytes` is empty where the file
 * has none. */
static void write_item(gfxd_asm *source, uint32_t section, gfxd_symbols symbols, uint64_t size,
                       gfxd_reader bytes) {
    const uint64_t address = symbols.items->value, offset = address - source->elf->sections[section].address;
    const gfxd_kernel *kernel = kernel_described_at(source, section, address);
    const gfxd_symbol *descriptor = NULL;
    if (kernel && offset % (1 << DESCRIPTOR_ALIGNMENT_LOG) == 0)
        gfxd_out_format(source->out, "\n\t.p2align %d\n", DESCRIPTOR_ALIGNMENT_LOG);
    gfxd_asm_define_marks(source, section, address, size);
    for (const gfxd_symbol *symbol = symbols.items; symbol < symbols.items + symbols.count; symbol++) {
        if (kernel && gfxd_text_equal(symbol->name, kernel->descriptor_symbol->name)) {
            descriptor = symbol;
            continue;
        }
        gfxd_asm_define(source, symbol);
        gfxd_asm_write_size(source, symbol, false);
    }
    if (descriptor && write_descriptor(source, kernel, bytes.size)) {
        gfxd_read_bytes(&bytes, GFXD_DESCRIPTOR_SIZE);
    } else if (descriptor) {
        gfxd_asm_define(source, descriptor);
        gfxd_asm_write_size(source, descriptor, false);
    }
    const uint64_t rest_address = address + bytes.pos;
    const gfxd_reader rest = gfxd_read_part(&bytes, gfxd_reader_left(&bytes));
    gfxd_asm_write_relocs(source, ".", section, rest_address, rest, 0);
    gfxd_asm_write_bytes(source->out, rest);
}

void gfxd_asm_write_span(gfxd_asm *source, uint32_t section, gfxd_symbols symbols, uint64_t size,
                         gfxd_reader bytes) {
    const uint64_t start = symbols.items->value;
    for (size_t i = 0, next; i < symbols.count && symbols.items[i].value - start <= size; i = next) {
        for (next = i + 1; next < symbols.count && symbols.items[next].value == symbols.items[i].value;)
            next++;
        const uint64_t to_next = next < symbols.count ? symbols.items[next].value - start : size;
        const uint64_t length = (to_next < size ? to_next : size) - (symbols.items[i].value - start);
        const bool has_bytes = bytes.size != 0;
        write_item(source, section, (gfxd_symbols){symbols.items + i, next - i}, length,
                   gfxd_read_part(&bytes, has_bytes ? length : 0));
        if (!has_bytes && length)
            gfxd_out_format(source->out, "\t.zero %" PRIu64 "\n", length);
    }
}

void gfxd_asm_write_data(gfxd_asm *source, uint32_t index, uint64_t from) {
    const gfxd_section *section = &source->elf->sections[index];
    const gfxd_symbols all = gfxd_symbols_in_section(&source->program.symbols, index);
    const size_t first = gfxd_symbols_below(all, section->address + from);
    if (first == all.count || all.items[first].value != section->address + from)
        return;
    gfxd_arena scratch = {0};
    const gfxd_range range = gfxd_range_clip(gfxd_elf_section_range(source->elf, section), from, UINT64_MAX);
    const gfxd_reader bytes = gfxd_range_load(range, &scratch, source->err);
    const uint64_t size = section->type == GFXD_SHT_NOBITS ? section->size : bytes.size;
    gfxd_asm_write_span(source, index, (gfxd_symbols){all.items + first, all.count - first}, size, bytes);
    gfxd_arena_free(&scratch);
}
