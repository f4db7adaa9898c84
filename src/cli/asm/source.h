/* `disasm --asm`: what the parts of the source share. */
#ifndef GFXD_CLI_ASM_SOURCE_H
#define GFXD_CLI_ASM_SOURCE_H

#include "base/out.h"
#include "listing/function.h"

typedef struct {
    uint64_t all, raw;
} cli_asm_tally;

typedef struct {
    gfxd_out *out;
    gfxd_error *err;
    gfxd_elf *elf;
    gfxd_places places;
    gfxd_links links;
    gfxd_lines *lines;
    const gfxd_isa *isa;         /* that the assembler is set to */
    const gfxd_kernel **kernels; /* those with descriptors, in the order of these */
    size_t kernel_count;
    const uint32_t *repeats; /* for each symbol of `places`: how many others have taken its name */
    cli_asm_tally instructions, descriptors, notes;
    uint64_t undecoded;
} cli_asm;

/* Symbols and relocations: symbols.c. */
bool cli_asm_find_repeated_names(cli_asm *source);
bool cli_asm_is_renamed(const cli_asm *source, const gfxd_symbol *symbol);
/* Quoted if need be, and made unique. */
void cli_asm_write_name(const cli_asm *source, const gfxd_symbol *symbol);
/* The same where an instruction could take it for a register. */
void cli_asm_write_operand(const cli_asm *source, const gfxd_symbol *symbol);
void cli_asm_write_quoted(gfxd_out *out, gfxd_text text);
/* Its binding, visibility and type, then its label. */
void cli_asm_define(const cli_asm *source, const gfxd_symbol *symbol);
void cli_asm_write_size(const cli_asm *source, const gfxd_symbol *symbol, bool ends_here);
void cli_asm_write_unplaced_symbols(const cli_asm *source);
/* A .reloc line up to its symbol, and then that. `anchor` is a label, or "." for the bytes that come next. */
void cli_asm_begin_relocation(const cli_asm *source, const char *anchor, uint64_t offset, uint32_t type);
void cli_asm_write_location(const cli_asm *source, gfxd_location location, uint64_t addend);
/* A .reloc line for each of the file's relocations in these bytes, which start at `anchor`. */
void cli_asm_write_links(const cli_asm *source, const char *anchor, uint32_t section, uint64_t address,
                         gfxd_reader bytes);
/* Whether the source has that section, or a name for that place. */
bool cli_asm_keeps(const gfxd_section *section);
bool cli_asm_has(const cli_asm *source, gfxd_location location);
/* As in "progbits"; NULL for one that a linker makes. */
const char *cli_asm_section_type(const gfxd_section *section);

/* code.c */
void cli_asm_write_region(cli_asm *source, const gfxd_region *region, size_t number);
/* data.c */
bool cli_asm_find_descriptors(cli_asm *source);
/* The rest of a section, `from` that offset on. */
void cli_asm_write_data(cli_asm *source, uint32_t index, uint64_t from);
/* `size` bytes from the first of these symbols on, which are zeros if the file has none. */
void cli_asm_write_span(cli_asm *source, uint32_t section, gfxd_symbols symbols, uint64_t size,
                        gfxd_reader bytes);
void cli_asm_write_bytes(gfxd_out *out, gfxd_reader bytes);
/* notes.c */
void cli_asm_write_notes(cli_asm *source);

#endif
