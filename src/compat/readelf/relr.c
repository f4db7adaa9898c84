#include "compat/readelf/relr.h"

#include "base/number.h"
#include "compat/readelf/symbol_name.h"

#include <inttypes.h>
#include <stdlib.h>

typedef struct {
    uint64_t address;
    gfxd_text name;
} landmark;

/* The defined symbols in order of address, and how many of them the addresses have passed. */
typedef struct {
    landmark *items;
    size_t count, passed;
} landmarks;

uint64_t readelf_relr_count(const gfxd_elf_header *header, gfxd_reader entries) {
    uint64_t count = 0;
    while (gfxd_reader_left(&entries)) {
        const uint64_t entry = gfxd_elf_read_word(header, &entries);
        for (uint64_t bits = entry & 1 ? entry >> 1 : 1; bits; bits &= bits - 1)
            count++;
    }
    return count;
}

static int compare_landmarks(const void *left, const void *right) {
    const landmark *a = left, *b = right;
    return a->address != b->address ? gfxd_compare(a->address, b->address)
                                    : strcmp(a->name.data, b->name.data);
}

static landmarks find_landmarks(readelf_file *f) {
    const gfxd_section *table = gfxd_elf_section_of_type(&f->elf, GFXD_SHT_SYMTAB);
    if (!table || !readelf_is_table(f, table, gfxd_elf_symbol_size(&f->elf.header)))
        return (landmarks){0};
    const gfxd_symbols symbols = gfxd_elf_symbols(&f->elf, &f->err);
    landmarks found = {gfxd_arena_alloc(&f->elf.arena, symbols.count, sizeof(landmark), &f->err)};
    if (!found.items)
        return found;
    for (size_t i = 0; i < symbols.count; i++) {
        if (symbols.items[i].raw_section == GFXD_SHN_UNDEF)
            continue;
        const gfxd_text name = readelf_symbol_name(f, &symbols.items[i]);
        found.items[found.count++] =
            (landmark){symbols.items[i].value,
                       name.data == f->demangled ? gfxd_text_copy(name, &f->elf.arena, &f->err) : name};
    }
    qsort(found.items, found.count, sizeof(landmark), compare_landmarks);
    return found;
}

static void write_address(const readelf_file *f, landmarks *marks, uint64_t address) {
    address = f->elf.header.is_64_bit ? address : (uint32_t)address;
    gfxd_out_hex(f->out, address, (unsigned)readelf_digits(f));
    while (marks->passed < marks->count && marks->items[marks->passed].address <= address)
        marks->passed++;
    if (marks->passed) {
        const landmark *mark = &marks->items[marks->passed - 1];
        gfxd_out_string(f->out, "  ");
        readelf_text(f, mark->name);
        if (mark->address < address) {
            gfxd_out_string(f->out, " + 0x");
            gfxd_out_hex(f->out, address - mark->address, 1);
        }
    }
    gfxd_out_char(f->out, '\n');
}

void readelf_write_relr(readelf_file *f, gfxd_reader entries) {
    const uint64_t word = gfxd_elf_word_size(&f->elf.header);
    const int digits = readelf_digits(f);
    gfxd_out_format(f->out, "Index: %-*s %-*s  Symbolic Address\n", digits, "Entry", digits, "Address");
    landmarks marks = find_landmarks(f);
    uint64_t next = 0;
    for (size_t index = 0; gfxd_reader_left(&entries); index++) {
        const uint64_t entry = gfxd_elf_read_word(&f->elf.header, &entries);
        gfxd_out_format(f->out, "%04zu:  %0*" PRIx64 " ", index, digits, entry);
        if (!(entry & 1)) {
            write_address(f, &marks, entry);
            next = entry + word;
            continue;
        }
        size_t indent = 0;
        for (uint64_t bits = entry >> 1, address = next; bits; bits >>= 1, address += word) {
            if (bits & 1) {
                gfxd_out_repeat(f->out, ' ', indent);
                write_address(f, &marks, address);
                indent = (size_t)digits + 8;
            }
        }
        next += (8 * word - 1) * word;
    }
}
