/* -h: the ELF header. */
#include "compat/readelf/view.h"
#include "elf/names.h"
#include "target/processor.h"

#include <inttypes.h>

/* Those that LLVM 22 has dropped or does not have yet. It shows no name for them. */
static bool is_unknown_to_llvm(unsigned id) {
    return id == 0x40 || id == 0x4b || id == 0x50 || id == 0x57 || (id > 0x5a && id != 0x5f);
}

static void write_feature(gfxd_out *out, const char *name, uint32_t setting) {
    static const char *const endings[] = {NULL, "", "-", "+"};
    if (setting)
        gfxd_out_format(out, ", %s%s", name, endings[setting]);
}

static void write_amdgpu_flags(gfxd_out *out, const gfxd_elf_header *header) {
    enum { V4 = 2, V6 = 4 };
    const uint32_t flags = header->flags, generic = header->abi_version == V6 ? flags >> 24 : 0;
    if (header->abi_version > V6)
        return;
    const gfxd_processor *processor = gfxd_processor_by_id(flags & 0xff);
    const bool is_named = processor && !is_unknown_to_llvm(processor->id);
    if (is_named)
        gfxd_out_format(out, ", %s", processor->name);
    const unsigned bits = header->abi_version >= V4 ? 2 : 1, mask = (1U << bits) - 1;
    const uint32_t xnack = flags >> 8 & mask, sramecc = flags >> (8 + bits) & mask;
    write_feature(out, "xnack", xnack);
    write_feature(out, "sramecc", sramecc);
    if (generic)
        gfxd_out_format(out, "%s, generic_v%" PRIu32, is_named || xnack || sramecc ? "" : ", ", generic);
}

static void write_riscv_flags(gfxd_out *out, uint32_t flags) {
    static const char *const float_abis[] = {"", ", single-float ABI", ", double-float ABI",
                                             ", quad-float ABI"};
    gfxd_out_format(out, "%s%s%s%s", flags & 1 ? ", RVC" : "", float_abis[flags >> 1 & 3],
                    flags & 8 ? ", RVE" : "", flags & 16 ? ", TSO" : "");
}

/* Ends the line before, and begins one. */
static gfxd_out *line(gfxd_out *out, const char *label) {
    gfxd_out_format(out, "\n  %-34s ", label);
    return out;
}

static void write_name(gfxd_out *out, const char *name, unsigned number) {
    if (name)
        gfxd_out_string(out, name);
    else
        gfxd_out_hex(out, number, 1);
}

static void write_type(gfxd_out *out, uint16_t type) {
    enum { FIRST_OF_OS = 0xfe00, FIRST_OF_PROCESSOR = 0xff00 };
    if (gfxd_file_type_name(type))
        gfxd_out_string(out, gfxd_file_type_name(type));
    else if (type < FIRST_OF_OS)
        gfxd_out_format(out, "<unknown>: %x", type);
    else
        gfxd_out_format(out, "%s Specific: (%x)", type < FIRST_OF_PROCESSOR ? "OS" : "Processor", type);
}

static void write_identity(gfxd_out *out, const gfxd_elf_header *h) {
    enum { VERSION_AT = 6 };
    gfxd_out_string(out, "ELF Header:\n  Magic:  ");
    for (size_t i = 0; i < sizeof h->ident; i++)
        gfxd_out_format(out, " %02x", h->ident[i]);
    gfxd_out_string(line(out, "Class:"), h->is_64_bit ? "ELF64" : "ELF32");
    gfxd_out_format(line(out, "Data:"), "2's complement, %s endian", h->big_endian ? "big" : "little");
    gfxd_out_format(line(out, "Version:"), "%x%s", h->ident[VERSION_AT], h->version == 1 ? " (current)" : "");
    write_name(line(out, "OS/ABI:"), gfxd_osabi_name(h->machine, h->osabi), h->osabi);
    gfxd_out_decimal(line(out, "ABI Version:"), h->abi_version);
    write_type(line(out, "Type:"), h->type);
    write_name(line(out, "Machine:"), gfxd_machine_name(h->machine), h->machine);
    gfxd_out_format(line(out, "Version:"), "0x%" PRIx32, h->version);
}

/* A number that is too large for the header is in the first section. */
static void write_escaped(const readelf_file *f, uint16_t stated, bool is_escape, uint64_t real) {
    if (is_escape && f->lacks_sections) {
        gfxd_out_string(f->out, READELF_LOST);
        return;
    }
    gfxd_out_decimal(f->out, stated);
    if (is_escape && f->elf.section_count)
        gfxd_out_format(f->out, " (%" PRIu64 ")", real);
    else if (is_escape && stated)
        gfxd_out_string(f->out, " (corrupt: out of range)");
}

void readelf_header(readelf_file *f) {
    const gfxd_elf_header *h = &f->elf.header;
    const gfxd_section *first = f->elf.sections;
    gfxd_out *out = f->out;
    write_identity(out, h);
    gfxd_out_format(line(out, "Entry point address:"), "0x%" PRIx64, h->entry);
    gfxd_out_format(line(out, "Start of program headers:"), "%" PRIu64 " (bytes into file)",
                    h->segments_offset);
    gfxd_out_format(line(out, "Start of section headers:"), "%" PRIu64 " (bytes into file)",
                    h->sections_offset);
    gfxd_out_format(line(out, "Flags:"), "0x%" PRIx32, h->flags);
    if (h->machine == GFXD_EM_AMDGPU)
        write_amdgpu_flags(out, h);
    else if (h->machine == GFXD_EM_RISCV)
        write_riscv_flags(out, h->flags);
    gfxd_out_format(line(out, "Size of this header:"), "%u (bytes)", h->size);
    gfxd_out_format(line(out, "Size of program headers:"), "%u (bytes)", h->segment_entry_size);
    gfxd_out_decimal(line(out, "Number of program headers:"), h->segment_count);
    gfxd_out_format(line(out, "Size of section headers:"), "%u (bytes)", h->section_entry_size);
    line(out, "Number of section headers:");
    write_escaped(f, h->section_count, !h->section_count, f->elf.section_count);
    line(out, "Section header string table index:");
    write_escaped(f, h->names_section, h->names_section == GFXD_SHN_XINDEX, first ? first->link : 0);
    gfxd_out_char(out, '\n');
}
