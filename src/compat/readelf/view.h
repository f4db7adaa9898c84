/* What the views of `readelf` share: the file, its output and its warnings. */
#ifndef GFXD_COMPAT_READELF_VIEW_H
#define GFXD_COMPAT_READELF_VIEW_H

#include "base/out.h"
#include "base/strings.h"
#include "base/text.h"
#include "elf/versions.h"

#define READELF_LOST "<?>"

typedef struct {
    bool header, sections, segments, mapping, dynamic, relocations, dynamic_symbols, symbols, notes;
    bool demangles;
    gfxd_strings as_strings, as_hex; /* the names or numbers of sections */
} readelf_request;

enum { READELF_MOST_WARNINGS = 20 };

typedef struct {
    const readelf_request *request;
    gfxd_elf elf;
    gfxd_out *out;
    bool is_terminal;
    bool lacks_sections; /* their table cannot be read, so only the header is shown */
    bool failed;         /* which makes the exit code 1, as a warning does not */
    gfxd_error err;      /* for the library; readelf_keep_warning empties it */
    gfxd_error warnings[READELF_MOST_WARNINGS];
    size_t warning_count;
    bool has_more_warnings;
    bool has_read_versions;
    gfxd_versions versions;
    char *demangled; /* room for a name, made on first use */
} readelf_file;

/* The views, in the order of the output. */
void readelf_header(readelf_file *f);
void readelf_sections(readelf_file *f);
void readelf_segments(readelf_file *f);
void readelf_mapping(readelf_file *f);
void readelf_dynamic(readelf_file *f);
void readelf_relocations(readelf_file *f);
void readelf_dynamic_symbols(readelf_file *f);
void readelf_symbols(readelf_file *f);
void readelf_dumps(readelf_file *f);
void readelf_notes(readelf_file *f);

/* Moves `f->err` to the warnings, and returns whether it had failed. */
bool readelf_keep_warning(readelf_file *f);
/* `offset` is in the ELF file, or is GFXD_NO_OFFSET. */
void readelf_warn(readelf_file *f, uint64_t offset, const char *format, ...) GFXD_PRINTF(3, 4);
/* These two warn if the answer is no. */
bool readelf_is_whole(readelf_file *f, const gfxd_section *section);
bool readelf_is_table(readelf_file *f, const gfxd_section *section, size_t entry_size);
/* Where LLVM cannot do without the name: if it is lost, the file has failed. */
bool readelf_require_name(readelf_file *f, const gfxd_section *section);

/* Text from the file: as it is for a program, and escaped for a terminal. */
void readelf_text(const readelf_file *f, gfxd_text text);
gfxd_text readelf_section_name(const gfxd_section *section);
/* The next of some words that spaces part, or empty text after the last. */
gfxd_text readelf_next_word(const char **words);

/* Hex digits of an address. */
static inline int readelf_digits(const readelf_file *f) {
    return f->elf.header.is_64_bit ? 16 : 8;
}

/* A line of a table. A field that is too wide pushes the next along, to one space after itself. */
typedef struct {
    const readelf_file *file;
    size_t column;
} readelf_row;

void readelf_field(readelf_row *row, int column, const char *format, ...) GFXD_PRINTF(3, 4);
void readelf_text_field(readelf_row *row, int column, gfxd_text text);

/* The same for the long tables, in room that is reserved: pads from `at` to `column`, and returns the end. */
static inline char *readelf_pad(const char *line, char *at, size_t column) {
    enum { MOST = 32 };
    const size_t used = (size_t)(at - line);
    memset(at, ' ', MOST);
    return at + (used < column ? column - used : 1);
}

#endif
