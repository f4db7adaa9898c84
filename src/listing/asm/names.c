#include "listing/asm/names.h"

#include "base/escape.h"
#include "base/text.h"
#include "listing/asm/sections.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>

/* What is escaped takes more room than a character does. */
bool gfxd_asm_is_printable(gfxd_text text) {
    size_t characters = 0;
    for (size_t i = 0; i < text.size; i++)
        characters += ((uint8_t)text.data[i] & 0xc0) != 0x80;
    return gfxd_printable_width(text) == characters;
}

static bool needs_escapes(gfxd_text name) {
    return memchr(name.data, '"', name.size) || memchr(name.data, '\\', name.size);
}

/* The assembler reads these as its own even in quotes. */
static bool is_reserved(const gfxd_symbol *symbol) {
    static const char *const starts[] = {".if", ".else", ".endif", ".amdgcn."};
    const gfxd_text name = symbol->name;
    for (size_t i = 0; i < GFXD_COUNT(starts); i++)
        if (strncasecmp(name.data, starts[i], strlen(starts[i])) == 0)
            return true;
    /* Such a name is of a temporary label, as our own are. */
    return gfxd_text_is(name, ".") || gfxd_text_starts(name, ".L");
}

static int compare_strings(const void *left, const void *right) {
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

/* Of equal names, the one that other objects can see comes first, and so keeps it. */
static int compare_names(const void *left, const void *right) {
    const gfxd_symbol *a = *(const gfxd_symbol *const *)left, *b = *(const gfxd_symbol *const *)right;
    int order = strcmp(a->name.data, b->name.data);
    if (!order)
        order = (a->binding == GFXD_STB_LOCAL) - (b->binding == GFXD_STB_LOCAL);
    return order ? order : (a > b) - (a < b);
}

/* In order. Each is a symbol to the assembler, which always makes the first two. */
static const char **section_names(const gfxd_asm *source, size_t *count) {
    gfxd_elf *elf = source->elf;
    const char **names =
        (const char **)gfxd_arena_alloc(&elf->arena, elf->section_count + 2, sizeof *names, source->err);
    if (!names)
        return NULL;
    names[0] = ".text";
    names[1] = ".note";
    *count = 2;
    for (size_t i = 1; i < elf->section_count; i++)
        if (gfxd_asm_keeps(&elf->sections[i]))
            names[(*count)++] = elf->sections[i].name.data;
    qsort((void *)names, *count, sizeof *names, compare_strings);
    return names;
}

/* Nothing outside the object knows a local name, unless it is a descriptor's, which the metadata has. */
static void report_replacement(const gfxd_asm *source, const gfxd_symbol *symbol) {
    if (symbol->binding != GFXD_STB_LOCAL || gfxd_descriptor_owner(symbol).size)
        gfxd_fail(source->err, GFXD_NO_OFFSET,
                  "the assembler cannot take the name '%.48s'; such symbols are written as 'renamed_...'",
                  symbol->name.data);
}

bool gfxd_asm_choose_names(gfxd_asm *source) {
    const size_t count = source->program.symbols.first[source->elf->section_count];
    size_t section_count = 0;
    const char **sections = section_names(source, &section_count);
    gfxd_arena *arena = &source->elf->arena;
    const gfxd_symbol **sorted =
        (const gfxd_symbol **)gfxd_arena_alloc(arena, count, sizeof *sorted, source->err);
    gfxd_asm_naming *namings = gfxd_arena_alloc(arena, count, sizeof *namings, source->err);
    if (!sections || !sorted || !namings)
        return false;
    size_t written = 0;
    for (size_t i = 0; i < count; i++) {
        const gfxd_symbol *symbol = &source->program.symbols.symbols[i];
        namings[i] = (gfxd_asm_naming){0};
        if (symbol->type != GFXD_STT_SECTION && symbol->type != GFXD_STT_FILE)
            sorted[written++] = symbol;
    }
    qsort((void *)sorted, written, sizeof *sorted, compare_names);
    uint32_t repeat = 0;
    for (size_t i = 0; i < written; i++) {
        const gfxd_symbol *symbol = sorted[i];
        repeat = i && gfxd_text_equal(symbol->name, sorted[i - 1]->name) ? repeat + 1 : 0;
        const bool is_replaced = is_reserved(symbol) || !gfxd_asm_is_printable(symbol->name) ||
                                 (source->is_for_llvm_19 && needs_escapes(symbol->name)) ||
                                 bsearch((const void *)&symbol->name.data, (const void *)sections,
                                         section_count, sizeof *sections, compare_strings);
        namings[symbol - source->program.symbols.symbols] = (gfxd_asm_naming){repeat, is_replaced};
        if (is_replaced)
            report_replacement(source, symbol);
    }
    source->namings = namings;
    return true;
}

static gfxd_asm_naming naming_of(const gfxd_asm *source, const gfxd_symbol *symbol) {
    const gfxd_symbols here = gfxd_symbols_in_section(&source->program.symbols, symbol->section);
    if ((uintptr_t)symbol - (uintptr_t)here.items < here.count * sizeof *symbol)
        return source->namings[symbol - source->program.symbols.symbols];
    const uint64_t address = symbol->value + gfxd_elf_value_base(source->elf, symbol->section);
    for (size_t i = gfxd_symbols_below(here, address); i < here.count && here.items[i].value == address; i++)
        if (gfxd_text_equal(here.items[i].name, symbol->name))
            return source->namings[&here.items[i] - source->program.symbols.symbols];
    return (gfxd_asm_naming){0};
}

/* .amdhsa_kernel does not undo escapes, as labels do. */
bool gfxd_asm_can_name_kernel(const gfxd_asm *source, const gfxd_symbol *symbol) {
    const gfxd_asm_naming naming = naming_of(source, symbol);
    return !naming.repeat && !naming.is_replaced && !needs_escapes(symbol->name);
}

static bool is_name_character(char c) {
    return isalnum((unsigned char)c) || c == '_' || c == '.';
}

static bool is_identifier(gfxd_text name) {
    for (size_t i = 0; i < name.size; i++)
        if (!is_name_character(name.data[i]))
            return false;
    return name.size > 1 ? !isdigit((unsigned char)name.data[name.data[0] == '.'])
                         : isalpha((unsigned char)name.data[0]);
}

/* Short names in lower case could be registers, such as "vcc", or keywords, such as "off". */
static bool could_be_keyword(gfxd_text name) {
    enum { LONGEST_KEYWORD = 28 };
    return name.size <= LONGEST_KEYWORD && !gfxd_text_starts(name, "la") &&
           strchr("aeflmnoprstvx", name.data[0]);
}

static void write_escaped(gfxd_out *out, gfxd_text text) {
    while (text.size) {
        size_t run = 0;
        while (run < text.size && text.data[run] != '"' && text.data[run] != '\\')
            run++;
        gfxd_out_printable(out, (gfxd_text){text.data, run});
        if (run < text.size)
            gfxd_out_format(out, "\\%c", text.data[run++]);
        text = (gfxd_text){text.data + run, text.size - run};
    }
}

static void write_replacement(gfxd_out *out, gfxd_text name) {
    gfxd_out_string(out, "renamed_");
    for (size_t i = 0; i < name.size; i++)
        if (is_name_character(name.data[i]))
            gfxd_out_char(out, name.data[i]);
        else
            gfxd_out_format(out, "_%02x", (unsigned)(uint8_t)name.data[i]);
}

static void write_name(const gfxd_asm *source, const gfxd_symbol *symbol, bool is_quoted) {
    const gfxd_asm_naming naming = naming_of(source, symbol);
    const char *quote = is_quoted && !naming.is_replaced ? "\"" : "";
    gfxd_out_string(source->out, quote);
    (naming.is_replaced ? write_replacement : write_escaped)(source->out, symbol->name);
    if (naming.repeat)
        gfxd_out_format(source->out, ".copy%" PRIu32, naming.repeat);
    gfxd_out_string(source->out, quote);
}

void gfxd_asm_write_name(const gfxd_asm *source, const gfxd_symbol *symbol) {
    write_name(source, symbol, !is_identifier(symbol->name));
}

void gfxd_asm_write_operand(const gfxd_asm *source, const gfxd_symbol *symbol) {
    write_name(source, symbol, !is_identifier(symbol->name) || could_be_keyword(symbol->name));
}

/* Whether a string would end just after these characters. */
static bool fits_in_quotes(gfxd_text text) {
    size_t i = 0;
    while (i < text.size && text.data[i] != '"')
        i += text.data[i] == '\\' ? 2 : 1;
    return i == text.size;
}

/* .section takes all that is between the quotes, with any backslashes. */
void gfxd_asm_write_section_name(const gfxd_asm *source, gfxd_text name) {
    if (gfxd_asm_is_printable(name) && fits_in_quotes(name)) {
        gfxd_out_char(source->out, '"');
        gfxd_out_printable(source->out, name);
        gfxd_out_char(source->out, '"');
        return;
    }
    gfxd_fail(source->err, GFXD_NO_OFFSET,
              "the assembler cannot take the name '%.48s'; such sections are written as 'renamed_...'",
              name.data);
    write_replacement(source->out, name);
}
