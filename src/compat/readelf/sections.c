/* -S: the section table. */
#include "compat/readelf/view.h"
#include "elf/names.h"

#include <inttypes.h>

enum { MOST_LETTERS = 24 };

/* The one flag that a processor has a letter for. */
typedef struct {
    uint32_t bit;
    char letter;
    const char *legend;
} processor_flag;

static processor_flag processor_flag_of(uint16_t machine) {
    if (machine == GFXD_EM_X86_64)
        return (processor_flag){1U << 28, 'l', "l (large), "};
    if (machine == GFXD_EM_ARM || machine == GFXD_EM_AARCH64)
        return (processor_flag){1U << 29, 'y', "y (purecode), "};
    return (processor_flag){0, 0, ""};
}

static void spell_flags(const gfxd_elf_header *header, uint64_t flags, char *letters) {
    static const char common[] = "WAX-MSILOGTC";
    const uint64_t of_os = 0x0ff00000, of_processor = 0xf0000000, exclude = UINT64_C(1) << 31;
    const uint64_t retain = UINT64_C(1) << (header->osabi == GFXD_OSABI_SOLARIS ? 20 : 21);
    const processor_flag own = processor_flag_of(header->machine);
    bool has_os = false, has_processor = false, has_unknown = false;
    for (unsigned i = 0; i < 64; i++) {
        const uint64_t bit = UINT64_C(1) << i;
        /* As in GNU readelf, one unnamed bit of the system's or the processor's stands for all above it. */
        if (!(flags & bit) || (has_os && (bit & of_os)) || (has_processor && (bit & of_processor)))
            continue;
        if (i < sizeof common - 1 && common[i] != '-')
            *letters++ = common[i];
        else if (bit == retain || bit == exclude)
            *letters++ = bit == retain ? 'R' : 'E';
        else if (bit == own.bit)
            *letters++ = own.letter;
        else
            *(bit & of_os ? &has_os : bit & of_processor ? &has_processor : &has_unknown) = true;
    }
    stpcpy(stpcpy(stpcpy(letters, has_os ? "o" : ""), has_processor ? "p" : ""), has_unknown ? "x" : "");
}

static void write_type(readelf_row *row, int column, uint32_t type) {
    static const struct {
        uint32_t first;
        const char *name;
    } ranges[] = {{0x80000000, "LOUSER"}, {0x70000000, "LOPROC"}, {0x60000000, "LOOS"}};
    const char *name = gfxd_section_type_name(row->file->elf.header.machine, type);
    size_t i = 0;
    while (i < GFXD_COUNT(ranges) && type < ranges[i].first)
        i++;
    if (name)
        readelf_field(row, column, "%s", name);
    else if (i < GFXD_COUNT(ranges))
        readelf_field(row, column, "%s+0x%" PRIx32, ranges[i].name, type - ranges[i].first);
    else
        readelf_field(row, column, "0x%" PRIx32 ": <unknown>", type);
}

static void write_section(const readelf_file *f, size_t index) {
    const gfxd_section *s = &f->elf.sections[index];
    const int digits = readelf_digits(f);
    char flags[MOST_LETTERS];
    spell_flags(&f->elf.header, s->flags, flags);
    readelf_row row = {f};
    readelf_field(&row, 2, "[%2zu]", index);
    readelf_text_field(&row, 7, f->elf.has_section_names ? s->name : gfxd_text_of("<no-strings>"));
    write_type(&row, 25, s->type);
    readelf_field(&row, 41, "%0*" PRIx64, digits, s->address);
    readelf_field(&row, 42 + digits, "%06" PRIx64, s->offset);
    readelf_field(&row, 49 + digits, "%06" PRIx64, s->size);
    readelf_field(&row, 56 + digits, "%02" PRIx64, s->entry_size);
    readelf_field(&row, 59 + digits, "%3s", flags);
    readelf_field(&row, 63 + digits, "%2" PRIu32, s->link);
    readelf_field(&row, 66 + digits, "%3" PRIu32, s->info);
    readelf_field(&row, 70 + digits, "%2" PRIu64 "\n", s->alignment);
}

void readelf_sections(readelf_file *f) {
    const gfxd_elf *elf = &f->elf;
    if (!elf->section_count) {
        gfxd_out_string(f->out, "\nThere are no sections in this file.\n");
        return;
    }
    gfxd_out_format(f->out,
                    "There are %zu section headers, starting at offset 0x%" PRIx64 ":\n\nSection Headers:\n"
                    "  [Nr] Name              Type            %-*s Off    Size   ES Flg Lk Inf Al\n",
                    elf->section_count, elf->header.sections_offset, readelf_digits(f), "Address");
    for (size_t i = 0; i < elf->section_count; i++) {
        if (elf->has_section_names && !readelf_require_name(f, &elf->sections[i]))
            return;
        write_section(f, i);
    }
    gfxd_out_format(f->out,
                    "Key to Flags:\n"
                    "  W (write), A (alloc), X (execute), M (merge), S (strings), I (info),\n"
                    "  L (link order), O (extra OS processing required), G (group), T (TLS),\n"
                    "  C (compressed), x (unknown), o (OS specific), E (exclude),\n"
                    "  R (retain), %sp (processor specific)\n",
                    processor_flag_of(elf->header.machine).legend);
}
