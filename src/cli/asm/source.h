/* `disasm --asm`: what the parts of the source share. */
#ifndef GFXD_CLI_ASM_SOURCE_H
#define GFXD_CLI_ASM_SOURCE_H

#include "base/out.h"
#include "listing/function.h"

typedef struct {
    uint64_t all, raw;
} cli_asm_tally;

typedef struct {
    uint32_t repeat;  /* how many other symbols have taken its name */
    bool is_replaced; /* since the assembler cannot take it */
} cli_asm_naming;

/* A label of our own, for a place that no symbol can stand for. */
typedef struct {
    uint32_t section;
    uint64_t offset;
    bool starts_kernel;
} cli_asm_mark;

enum { CLI_ASM_KERNEL_ALIGNMENT_LOG = 8 };

typedef struct {
    bool is_settled; /* if not, the source has nothing to relocate it against */
    bool is_got_entry;
    const gfxd_symbol *symbol; /* NULL for the mark */
    cli_asm_mark mark;
    uint64_t offset; /* from either, modulo 2^64 */
} cli_asm_target;

enum { CLI_ASM_MOST_BOUNDS = 16 }; /* more than there are names for */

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
    bool is_for_llvm_19;
    const cli_asm_naming *namings;                  /* for each symbol of `places` */
    uint32_t *kept;                                 /* the sections that it has bytes of, in address order */
    const gfxd_symbol *bounds[CLI_ASM_MOST_BOUNDS]; /* those that are left to the linker */
    cli_asm_mark *marks;                            /* in order, once all are found */
    size_t kept_count, bound_count, mark_count, next_mark;
    cli_asm_tally instructions, descriptors, notes;
    uint64_t undecoded, unrelocated;
} cli_asm;

/* names.c */
bool cli_asm_choose_names(cli_asm *source);
bool cli_asm_can_name_kernel(const cli_asm *source, const gfxd_symbol *symbol);
/* Quoted if need be, and made unique. */
void cli_asm_write_name(const cli_asm *source, const gfxd_symbol *symbol);
/* The same where an instruction could take it for a register. */
void cli_asm_write_operand(const cli_asm *source, const gfxd_symbol *symbol);
void cli_asm_write_section_name(const cli_asm *source, gfxd_text name);
bool cli_asm_is_printable(gfxd_text text);

/* targets.c */
bool cli_asm_find_landmarks(cli_asm *source);
/* For a pointer that is made or kept in section `from`. */
cli_asm_target cli_asm_target_of(const cli_asm *source, uint32_t from, gfxd_pointer pointer);
/* `counter` is the program counter that its distance is added to, or 0 if that is not known. */
cli_asm_target cli_asm_target_of_link(const cli_asm *source, const gfxd_link *link, uint64_t counter);
void cli_asm_write_target(const cli_asm *source, cli_asm_target target, uint64_t addend);
/* Before anything is written, since a mark can lie in front of what refers to it. */
void cli_asm_find_marks(cli_asm *source, gfxd_regions regions);
void cli_asm_need_mark(cli_asm *source, cli_asm_target target);
/* In front of `size` bytes at `address`: the marks up to their end that are not yet defined. */
void cli_asm_define_marks(cli_asm *source, uint32_t section, uint64_t address, uint64_t size);
/* Counts an address that an edit can leave wrong, and says so in a comment. */
void cli_asm_note_unrelocated(cli_asm *source, const char *why);

/* Symbols and relocations: symbols.c. */
/* Its binding, visibility and type, then its label. */
void cli_asm_define(const cli_asm *source, const gfxd_symbol *symbol);
void cli_asm_write_size(const cli_asm *source, const gfxd_symbol *symbol, bool ends_here);
void cli_asm_write_unplaced_symbols(const cli_asm *source);
/* A .reloc line up to its symbol, and then that. `anchor` is a label, or "." for the bytes that come next. */
void cli_asm_begin_relocation(const cli_asm *source, const char *anchor, uint64_t offset, uint32_t type);
/* A .reloc line for each of the file's relocations in these bytes, which start at `anchor`. */
void cli_asm_write_links(cli_asm *source, const char *anchor, uint32_t section, uint64_t address,
                         gfxd_reader bytes, uint64_t counter);
/* Whether the source has that section. */
bool cli_asm_keeps(const gfxd_section *section);
/* As in "progbits"; NULL for one that a linker makes. */
const char *cli_asm_section_type(const gfxd_section *section);

/* code.c */
void cli_asm_find_marks_in(cli_asm *source, const gfxd_region *region);
void cli_asm_write_region(cli_asm *source, const gfxd_region *region, size_t number);
/* data.c */
bool cli_asm_find_descriptors(cli_asm *source);
/* Where its descriptor says that the code starts. Not settled in a relocatable object. */
cli_asm_target cli_asm_entry_of(const cli_asm *source, const gfxd_kernel *kernel);
/* The rest of a section, `from` that offset on. */
void cli_asm_write_data(cli_asm *source, uint32_t index, uint64_t from);
/* `size` bytes from the first of these symbols on, which are zeros if the file has none. */
void cli_asm_write_span(cli_asm *source, uint32_t section, gfxd_symbols symbols, uint64_t size,
                        gfxd_reader bytes);
void cli_asm_write_bytes(gfxd_out *out, gfxd_reader bytes);
/* notes.c */
void cli_asm_write_notes(cli_asm *source);

#endif
