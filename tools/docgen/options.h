/* A command's options in one form, whether they are our own or those of a tool that it stands in for. */
#ifndef DOCGEN_OPTIONS_H
#define DOCGEN_OPTIONS_H

#include "base/reader.h"
#include "cli/commands.h"

typedef enum { VALUE_NONE, VALUE_FREE, VALUE_FILE, VALUE_FOLDER, VALUE_WORD } value_kind;

typedef struct {
    const char *spellings; /* as in "-t, --target"; one that ends in "=" takes its value only so */
    const char *value;     /* NULL if it takes none */
    const char *help;
    value_kind kind;
    const char *words; /* to choose from, parted by spaces; they need no quoting */
    bool is_common;    /* every command of its sort takes it */
} option;

typedef void option_visitor(gfxd_out *out, const cli_command *command, const option *o);

/* The first is the default, and one with no name ends them. */
const cli_command *all_commands(void);

void visit_options(gfxd_out *out, const cli_command *command, option_visitor *visit);

/* Takes one from the front of `*spellings`; empty at the end. */
gfxd_text next_spelling(const char **spellings);

/* With a backslash in front of each of `special`. */
void write_escaped(gfxd_out *out, const char *text, const char *special);
/* The same, for the inside of single quotes in a POSIX shell. */
void write_in_quotes(gfxd_out *out, const char *text, const char *special);
/* The names of all commands. */
void write_command_names(gfxd_out *out, const char *separator);

#endif
