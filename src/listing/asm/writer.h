/* What the parts of the source writer share. */
#ifndef GFXD_LISTING_ASM_WRITER_H
#define GFXD_LISTING_ASM_WRITER_H

#include "listing/asm/source.h"
#include "listing/listing.h"

typedef struct {
    uint64_t all, raw;
} gfxd_asm_tally;

typedef struct {
    uint32_t repeat;  /* how many other symbols have taken its name */
    bool is_replaced; /* since the assembler cannot take it */
} gfxd_asm_naming;

/* A label of our own, for an address that no symbol can stand for. */
typedef struct {
    uint32_t section;
    uint64_t offset;
    bool starts_kernel;
} gfxd_asm_mark;

enum { GFXD_ASM_KERNEL_ALIGNMENT_LOG = 8 };

typedef struct {
    bool is_settled; /* if not, the source has nothing to relocate it against */
    bool is_got_entry;
    const gfxd_symbol *symbol; /* NULL for the mark */
    gfxd_asm_mark mark;
    uint64_t offset; /* from either, modulo 2^64 */
} gfxd_asm_target;

enum { GFXD_ASM_MOST_BOUNDS = 16 }; /* more than there are names for */

typedef struct {
    gfxd_out *out;
    gfxd_error *err;
    gfxd_elf *elf;
    const gfxd_asm_options *options;
    gfxd_decoder *decoder;
    gfxd_lines *lines;
    gfxd_program program;
    const gfxd_isa *isa;         /* that the assembler is set to */
    const gfxd_kernel **kernels; /* those with descriptors, in the order of these */
    size_t kernel_count;
    bool is_for_llvm_19;
    const gfxd_asm_naming *namings;                  /* for each symbol of the program */
    uint32_t *kept;                                  /* the sections that it has bytes of, in address order */
    const gfxd_symbol *bounds[GFXD_ASM_MOST_BOUNDS]; /* those that are left to the linker */
    gfxd_asm_mark *marks;                            /* in order, once all are found */
    size_t kept_count, bound_count, mark_count, next_mark;
    gfxd_asm_tally instructions, descriptors, notes;
    uint64_t undecoded, unrelocated;
} gfxd_asm;

/* names.c */
bool gfxd_asm_choose_names(gfxd_asm *source);
bool gfxd_asm_can_name_kernel(const gfxd_asm *source, const gfxd_symbol *symbol);
/* Quoted if need be, and made unique. */
void gfxd_asm_write_name(const gfxd_asm *source, const gfxd_symbol *symbol);
/* The same where an instruction could take it for a register. */
void gfxd_asm_write_operand(const gfxd_asm *source, const gfxd_symbol *symbol);
void gfxd_asm_write_section_name(const gfxd_asm *source, gfxd_text name);
bool gfxd_asm_is_printable(gfxd_text text);

/* targets.c */
bool gfxd_asm_find_landmarks(gfxd_asm *source);
/* For a pointer that is made or kept in section `from`. */
gfxd_asm_target gfxd_asm_target_of(const gfxd_asm *source, uint32_t from, gfxd_pointer pointer);
/* `counter` is the program counter that its distance is added to, or 0 if that is not known. */
gfxd_asm_target gfxd_asm_target_of_reloc(const gfxd_asm *source, const gfxd_reloc *reloc, uint64_t counter);
void gfxd_asm_write_target(const gfxd_asm *source, gfxd_asm_target target, uint64_t addend);
/* Before anything is written, since a mark can lie in front of what refers to it. */
void gfxd_asm_find_marks(gfxd_asm *source, gfxd_regions regions);
void gfxd_asm_need_mark(gfxd_asm *source, gfxd_asm_target target);
/* In front of `size` bytes at `address`: the marks up to their end that are not yet defined. */
void gfxd_asm_define_marks(gfxd_asm *source, uint32_t section, uint64_t address, uint64_t size);
/* Counts an address that an edit can leave wrong, and says so in a comment. */
void gfxd_asm_note_unrelocated(gfxd_asm *source, const char *why);

/* Symbols and relocations: symbols.c. */
/* Its binding, visibility and type, then its label. */
void gfxd_asm_define(const gfxd_asm *source, const gfxd_symbol *symbol);
void gfxd_asm_write_size(const gfxd_asm *source, const gfxd_symbol *symbol, bool ends_here);
void gfxd_asm_write_unplaced_symbols(const gfxd_asm *source);
/* A .reloc line up to its symbol, and then that. `anchor` is a label, or "." for the bytes that come next. */
void gfxd_asm_begin_relocation(const gfxd_asm *source, const char *anchor, uint64_t offset, uint32_t type);
/* A .reloc line for each of the file's relocations in these bytes, which start at `anchor`. */
void gfxd_asm_write_relocs(gfxd_asm *source, const char *anchor, uint32_t section, uint64_t address,
                           gfxd_reader bytes, uint64_t counter);
/* Whether the source has that section. */
bool gfxd_asm_keeps(const gfxd_section *section);
/* As in "progbits"; NULL for one that a linker makes. */
const char *gfxd_asm_section_type(const gfxd_section *section);

/* code.c */
void gfxd_asm_find_marks_in(gfxd_asm *source, const gfxd_region *region);
void gfxd_asm_write_region(gfxd_asm *source, const gfxd_region *region, size_t number);
/* data.c */
bool gfxd_asm_find_descriptors(gfxd_asm *source);
/* Where its descriptor says that the code starts. Not settled in a relocatable object. */
gfxd_asm_target gfxd_asm_entry_of(const gfxd_asm *source, const gfxd_kernel *kernel);
/* The rest of a section, `from` that offset on. */
void gfxd_asm_write_data(gfxd_asm *source, uint32_t index, uint64_t from);
/* `size` bytes from the first of these symbols on, which are zeros if the file has none. */
void gfxd_asm_write_span(gfxd_asm *source, uint32_t section, gfxd_symbols symbols, uint64_t size,
                         gfxd_reader bytes);
void gfxd_asm_write_bytes(gfxd_out *out, gfxd_reader bytes);
/* notes.c */
void gfxd_asm_write_notes(gfxd_asm *source);

#endif
